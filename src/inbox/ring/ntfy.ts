// Rings through an ntfy topic. Whoever knows the topic can read its messages, so they hold no token.
import { brief, errorText } from "../../core/text.ts";
import { RING_LIMIT_MS, type RingNotice } from "./notice.ts";

export interface Topic {
  url: string;
  showQuestion: boolean;
  /** What a tap opens. */
  click?: string;
}

function requestOf({ url, showQuestion, click }: Topic, { event, id, project, question }: RingNotice): Request {
  const address = new URL(url);
  const { username, password } = address;
  const login = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`).toString("base64");
  const headers: Record<string, string> = username || password ? { authorization: `Basic ${login}` } : {};
  const path = address.pathname.replace(/\/+$/, "");
  const at = (pathname: string): string => address.origin + pathname + address.search;
  if (event === "settled") return new Request(at(`${path}/${id}`), { method: "DELETE", headers });
  const cut = path.lastIndexOf("/") + 1;
  const body = JSON.stringify({
    topic: path.slice(cut),
    sequence_id: id,
    title: `${project}: an agent is waiting`,
    message: showQuestion ? question : "It has a question for you.",
    click,
  });
  return new Request(at(path.slice(0, cut)), { method: "POST", headers, body });
}

/** Rejects with the cause. */
export async function postToNtfy(topic: Topic, notice: RingNotice): Promise<void> {
  const signal = AbortSignal.timeout(RING_LIMIT_MS);
  const response = await fetch(requestOf(topic, notice), { signal }).catch((error: Error) => {
    throw new Error(
      signal.aborted ? `no answer within ${RING_LIMIT_MS / 1000} seconds` : errorText(error.cause ?? error),
    );
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status} ${brief(response.statusText, 60)}`.trim());
}

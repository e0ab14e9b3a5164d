// Rings through an ntfy topic. Whoever knows the topic can read its messages, so they hold no token.
import { brief, errorText } from "../../core/text.ts";
import { RING_LIMIT_MS, type RingNotice } from "./notice.ts";

interface Topic {
  url: string;
  showQuestion: boolean;
  /** What a tap opens. */
  click?: string;
}

/** The two redirects that keep the method and the body. After any other, nothing would be published. */
const SAME_REQUEST = [307, 308];
const MAX_REDIRECTS = 3;

/** The server's folder with a slash at its end, and the topic's name. */
function partsOf(url: string): { folder: string; topic: string } {
  const path = new URL(url).pathname.replace(/\/+$/, "");
  const cut = path.lastIndexOf("/") + 1;
  return { folder: path.slice(0, cut), topic: path.slice(cut) };
}

/** Sends to a path in the server's folder. The login in `url` goes to no other origin. Rejects with the cause. */
async function send(url: string, path: string, init: RequestInit): Promise<void> {
  const { origin, search, username, password } = new URL(url);
  const login = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`).toString("base64");
  const signal = AbortSignal.timeout(RING_LIMIT_MS);
  let address = new URL(origin + partsOf(url).folder + path + search);
  for (let redirects = 0; ; redirects++) {
    const headers =
      (username || password) && address.origin === origin ? { authorization: `Basic ${login}` } : undefined;
    const response = await fetch(address, { ...init, headers, signal, redirect: "manual" }).catch((error: Error) => {
      throw new Error(
        signal.aborted ? `no answer within ${RING_LIMIT_MS / 1000} seconds` : errorText(error.cause ?? error),
      );
    });
    await response.body?.cancel();
    const { status, statusText, ok } = response;
    if (ok && !response.headers.get("content-type")?.includes("text/html")) return;
    if (ok) throw new Error("it answered with a web page, so that address is no ntfy topic");
    const location = response.headers.get("location");
    if (!location) throw new Error(`it answered ${status} ${brief(statusText, 60)}`.trim());
    address = new URL(location, address);
    if (!SAME_REQUEST.includes(status) || redirects === MAX_REDIRECTS)
      throw new Error(
        `it redirects to ${address.origin}, which loses the message. Put the topic's final address in "ntfy.url"`,
      );
  }
}

/** Rejects with the cause. */
export async function postToNtfy({ url, showQuestion, click }: Topic, notice: RingNotice): Promise<void> {
  const [{ topic }, { event, id, project, question }] = [partsOf(url), notice];
  if (event === "settled") return send(url, `${topic}/${id}`, { method: "DELETE" });
  const body = JSON.stringify({
    topic,
    sequence_id: id,
    title: `${project}: an agent is waiting`,
    message: showQuestion ? question : "It has a question for you.",
    click,
  });
  return send(url, "", { method: "POST", body });
}

/** Asks the topic's server for its health, which publishes nothing. Rejects with the cause. */
export function reachNtfy(url: string): Promise<void> {
  return send(url, "v1/health", {});
}

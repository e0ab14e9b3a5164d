// How a message leaves the page. The shell sends the first one itself, while the page's code is still loading.
import { stored } from "./storage.ts";

/** Whether this is the page of `ask-anywhere serve`. */
export const IS_INBOX = location.pathname === "/";

export const deviceToken = stored<string>("token");

interface Early {
  path: string;
  body: string;
  stop: AbortController;
  response: Promise<Response>;
}

const shared = window as { early?: Early };

/** A message that was sent early is not sent again. */
export function send(
  path: string,
  init: { body?: string | ArrayBuffer; signal: AbortSignal; keepalive?: boolean },
): Promise<Response> {
  const { early } = shared;
  shared.early = undefined;
  if (early?.path === path && early.body === init.body) {
    init.signal.addEventListener("abort", () => early.stop.abort());
    return early.response;
  }
  return fetch(location.pathname + path, {
    ...init,
    method: init.body === undefined ? "GET" : "POST",
    headers: IS_INBOX ? { authorization: `Bearer ${deviceToken.get()}` } : {},
  });
}

/** Names this page to the server, for one request. `id` is left out in the window. */
export function newSender(id: string | undefined): { id?: string; client: string } {
  const early = shared.early?.path === "sync" ? JSON.parse(shared.early.body) : undefined;
  return early && early.id === id ? early : { id, client: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

export function sendEarly(path: string, message: object): void {
  const [body, stop] = [JSON.stringify(message), new AbortController()];
  const response = send(path, { body, signal: stop.signal });
  // Whoever takes it hears of a failure.
  response.catch(() => {});
  shared.early = { path, body, stop, response };
}

/** What the fragment of the inbox's address names: a pairing code, a request, or neither for the list. */
export function readFragment(fragment: string): { code: string | null; id: string | null } {
  const place = new URLSearchParams(fragment.slice(1));
  return { code: place.get("pair"), id: place.get("request") };
}

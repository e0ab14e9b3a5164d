// How a message leaves the page.
import { stored } from "./storage.ts";

/** Whether this is the page of `ask-anywhere serve`. */
export const IS_INBOX = location.pathname === "/";

export const deviceToken = stored<string>("token");

export function send(
  path: string,
  init: { body?: string | ArrayBuffer; signal: AbortSignal; keepalive?: boolean },
): Promise<Response> {
  return fetch(location.pathname + path, {
    ...init,
    method: init.body === undefined ? "GET" : "POST",
    headers: IS_INBOX ? { authorization: `Bearer ${deviceToken.get()}` } : {},
  });
}

/** Names this page to the server, for one request. `id` is left out in the window. */
export function newSender(id: string | undefined): { id?: string; client: string } {
  return { id, client: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

/** What the fragment of the inbox's address names: a pairing code, a request, or neither for the list. */
export function readFragment(fragment: string): { code: string | null; id: string | null } {
  const place = new URLSearchParams(fragment.slice(1));
  return { code: place.get("pair"), id: place.get("request") };
}

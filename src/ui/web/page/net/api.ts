// Calls to the server. The window's token is in the page's path; a paired browser's is in its storage.
import { errorText } from "../../../../core/text.ts";
import { forgetAll, stored } from "./storage.ts";

/** Whether this is the page of `ask-anywhere serve`. */
export const IS_INBOX = location.pathname === "/";
export const IS_NATIVE = new URLSearchParams(location.search).has("native");
export const SERVER = IS_INBOX ? "ask-anywhere serve" : "The agent";

export const deviceToken = stored<string>("token");

/** Names the code that this page runs. */
const BUILD = document.documentElement.dataset.build;

/** How long a reply may take, if the message is short. */
const PATIENCE_MS = 10_000;
/** The slowest upload that is waited for. */
const BYTES_PER_MS = 20;
/** The most that a browser goes on sending for a page that has closed is 64 KB, for all requests together. */
const KEEPALIVE_LENGTH = 16_000;

/** No reply came, so the message may or may not have arrived. */
export class Unreachable extends Error {
  constructor() {
    super(`${SERVER} cannot be reached.`);
  }
}

/** For a message that stays on the page after the server is back. */
export function pastText(error: unknown): string {
  return error instanceof Unreachable ? `${SERVER} could not be reached.` : errorText(error);
}

/** `name` is a part of the build and a file in it, such as `frame/frame.js`. */
export function assetAddress(name: string): string {
  return `${location.pathname}assets/${BUILD}/${name}`;
}

/** Rejects with a message for the person. */
export async function call(path: string, body?: string | ArrayBuffer): Promise<Blob> {
  const stop = new AbortController();
  const length = typeof body === "string" ? body.length : (body?.byteLength ?? 0);
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS + length / BYTES_PER_MS);
  const unreachable = (): never => {
    throw new Unreachable();
  };
  try {
    const response = await fetch(location.pathname + path, {
      method: body === undefined ? "GET" : "POST",
      headers: IS_INBOX ? { authorization: `Bearer ${deviceToken.get()}` } : {},
      body,
      signal: stop.signal,
      keepalive: length < KEEPALIVE_LENGTH,
    }).catch(unreachable);
    const build = response.headers.get("x-ask-anywhere");
    if (build !== null && build !== BUILD) location.reload();
    // Without the header, a proxy has answered in the place of a server that is down.
    if (build !== BUILD) unreachable();
    // This browser was revoked. The reload clears what is in memory, and shows the pairing screen.
    if (response.status === 401) {
      forgetAll();
      location.reload();
    }
    if (body === undefined) clearTimeout(timer);
    const reply = await response.blob().catch(unreachable);
    if (!response.ok) throw new Error(await reply.text());
    return reply;
  } finally {
    clearTimeout(timer);
  }
}

export async function callForJson<Reply>(path: string, body: string | ArrayBuffer): Promise<Reply> {
  return JSON.parse(await (await call(path, body)).text());
}

export function post<Reply>(path: string, message: object = {}): Promise<Reply> {
  return callForJson(path, JSON.stringify(message));
}

// Calls to the server. The window's token is in the page's path; a paired browser's is in its storage.
//
// While the server is down, another program may have its port. So nothing goes there, and no code comes from there,
// until it has shown that it knows the token.
import { attempt } from "../../../../core/attempt.ts";
import { Listeners } from "../../../../core/listeners.ts";
import { errorText } from "../../../../core/text.ts";
import type { Challenge, Paired, Proof } from "../../protocol.ts";
import { forgetAll, stored } from "./storage.ts";

/** Whether this is the page of `ask-anywhere serve`. */
export const IS_INBOX = location.pathname === "/";
export const IS_NATIVE = new URLSearchParams(location.search).has("native");
const SERVER = IS_INBOX ? "ask-anywhere serve" : "The agent";

export const deviceToken = stored<string>("token");
/** Tells that this browser was revoked, and has forgotten all that it stored. */
export const unpaired = new Listeners();

/** Names the code that this page runs. */
const BUILD = document.documentElement.dataset.build;

/** How long a reply may take, if the message is short. */
const PATIENCE_MS = 10_000;
/** The slowest upload that is waited for. */
const BYTES_PER_MS = 20;
/** The most that a browser goes on sending for a page that has closed is 64 KB, for all requests together. */
const KEEPALIVE_LENGTH = 16_000;

/** While it is open, the server that took it still has the port. */
let lastSocket: WebSocket | undefined;

/** No reply came, so the message may or may not have arrived. */
export class Unreachable extends Error {
  constructor() {
    super(`${SERVER} cannot be reached.`);
  }
}

function unreachable(): never {
  throw new Unreachable();
}

/** For a message that stays on the page after the server is back. */
export function pastText(error: unknown): string {
  return error instanceof Unreachable ? `${SERVER} could not be reached.` : errorText(error);
}

function bearer(): string | undefined {
  return IS_INBOX ? deviceToken.get() : undefined;
}

/** It loads nothing, since anyone on the port can say that the token is unknown. */
function unpair(): never {
  forgetAll();
  deviceToken.set(undefined);
  unpaired.emit();
  return unreachable();
}

/** Resolves to a reply that names a build. Without one, a proxy has answered in the place of the server. */
async function send(
  address: string,
  body?: string | ArrayBuffer,
  token?: string,
): Promise<{ status: number; build: string; content: Blob }> {
  const stop = new AbortController();
  const length = typeof body === "string" ? body.length : (body?.byteLength ?? 0);
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS + length / BYTES_PER_MS);
  try {
    const response = await fetch(address, {
      method: body === undefined ? "GET" : "POST",
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body,
      signal: stop.signal,
      keepalive: length < KEEPALIVE_LENGTH,
    }).catch(unreachable);
    const { status, headers } = response;
    const build = headers.get("x-ask-anywhere");
    if (!build && status === 413) throw new Error("The proxy refuses this much. In nginx, set client_max_body_size 0.");
    if (body === undefined) clearTimeout(timer);
    return { status, build: build ?? unreachable(), content: await response.blob().catch(unreachable) };
  } finally {
    clearTimeout(timer);
  }
}

async function sha256(text: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Rejects unless the server knows the token. Plain HTTP over a network has no way to check, and hides nothing anyway. */
async function checkServer(): Promise<void> {
  const token = IS_INBOX ? (deviceToken.get() ?? unpair()) : location.pathname.slice(1, -1);
  if (!isSecureContext || lastSocket?.readyState === WebSocket.OPEN) return;
  const [nonce, tokenHash] = [crypto.randomUUID(), await sha256(token)];
  const challenge: Challenge = { nonce, name: await sha256(`page ${nonce} ${tokenHash}`) };
  const { status, content } = await send("/proof", JSON.stringify(challenge));
  // In the page's own words, since nothing is proven yet.
  if (status === 403) throw new Error(`This address is refused. Run ask-anywhere serve with --url ${location.origin}.`);
  if (status === 500) throw new Error(`${SERVER} cannot read which browsers are paired.`);
  const text = await content.text();
  const { proof }: Partial<Proof> = attempt(() => JSON.parse(text)) ?? {};
  if (proof === null && IS_INBOX) unpair();
  if (proof !== (await sha256(`server ${nonce} ${tokenHash}`))) unreachable();
}

/** Rejects with a message for the person. */
export async function call(path: string, body?: string | ArrayBuffer): Promise<Blob> {
  await checkServer();
  const { status, build, content } = await send(location.pathname + path, body, bearer());
  if (build !== BUILD) {
    location.reload();
    unreachable();
  }
  if (status === 401) unpair();
  if (status !== 200) throw new Error(await content.text());
  return content;
}

export async function callForJson<Reply>(path: string, body: string | ArrayBuffer): Promise<Reply> {
  return JSON.parse(await (await call(path, body)).text());
}

export function post<Reply>(path: string, message: object = {}): Promise<Reply> {
  return callForJson(path, JSON.stringify(message));
}

/** Rejects with a message for the person. */
export async function pair(code: string): Promise<void> {
  // A token that was revoked is gone after the check.
  if (bearer()) await checkServer().catch((error) => bearer() && Promise.reject(error));
  // The code is used up whatever the server's build, so a page from the cache keeps the token before it reloads.
  const { status, content } = await send("/pair", JSON.stringify({ code }), bearer());
  if (status !== 200) throw new Error(await content.text());
  const { token }: Paired = JSON.parse(await content.text());
  deviceToken.set(token);
}

/** For right after a reply, since it sends the token. `id` is the request that is followed in the inbox. */
export function openSocket(id = ""): WebSocket {
  const address = `${location.origin.replace("http", "ws")}${location.pathname}changes?${new URLSearchParams({ id })}`;
  lastSocket = new WebSocket(address, bearer());
  return lastSocket;
}

/** `name` is a part of the build and a file in it, such as `frame/frame.js`. Rejects if it cannot be loaded safely. */
export async function assetAddress(name: string): Promise<string> {
  const address = `${location.pathname}assets/${BUILD}/${name}`;
  await checkServer().catch(async () => {
    const cached = await fetch(address, { cache: "only-if-cached", mode: "same-origin" }).catch(unreachable);
    if (!cached.ok) unreachable();
  });
  return address;
}

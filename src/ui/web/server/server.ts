// The loopback server, and the checks that every request passes before it is routed.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { brief, errorText } from "../../../core/text.ts";
import { Exchange, Refusal } from "./exchange.ts";

export interface PageServer {
  origin: string;
  close(): void;
}

/** Returns undefined for a token that it does not know. */
type Handler = (token: string, exchange: Exchange) => Promise<void> | undefined;

/** Any port, since an SSH tunnel may end on another. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/;
const TARGET = /^\/([0-9a-f]{32})\/([^?]*)(?:\?(.*))?$/;
const MAX_CONNECTIONS = 128;

/** The visual's frame inherits this policy, which is why it allows inline scripts. The frame adds its own. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'unsafe-inline'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src data:",
  "connect-src 'self'",
  "frame-src 'none'",
  "frame-ancestors 'none'",
  "form-action 'none'",
  "base-uri 'self'",
].join("; ");

const HEADERS = new Map([
  ["content-security-policy", POLICY],
  // The content policy does not cover WebRTC. Addresses are left to it, since links must still open.
  ["connection-allowlist", '("*://*:*/*");webrtc=block'],
  ["cache-control", "no-store"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "strict-origin"],
  ["x-content-type-options", "nosniff"],
  ["x-dns-prefetch-control", "off"],
]);

function checkSender({ headers: { host = "", origin }, method }: IncomingMessage): void {
  if (!LOOPBACK_HOST.test(host)) throw new Refusal(403, "This page is served to localhost only.");
  if (origin === undefined ? method !== "GET" : origin !== `http://${host}`)
    throw new Refusal(403, "Only the page itself may send this.");
}

export async function listen(handler: Handler): Promise<PageServer> {
  const buffered = { bytes: 0 };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, token = "", path = "", query] = TARGET.exec(request.url ?? "") ?? [];
    const exchange = new Exchange(request, response, path, new URLSearchParams(query), buffered);
    response.setHeaders(HEADERS);
    try {
      checkSender(request);
      const handling = token && handler(token, exchange);
      if (!handling) throw new Refusal(404, "There is no question at this address.");
      await handling;
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      response.statusCode = error instanceof Refusal ? error.status : 500;
      exchange.send("text/plain; charset=utf-8", brief(errorText(error), 300));
    } finally {
      exchange.release();
    }
  }

  const server = createServer({ requestTimeout: 120_000, headersTimeout: 20_000 }, serve);
  server.maxConnections = MAX_CONNECTIONS;
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A failed accept, as when file descriptors run out, must not end Pi. The page tries again.
  server.on("error", () => {}).unref();
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

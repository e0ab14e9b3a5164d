// The HTTP server, and what every request passes before it is routed.
import { once } from "node:events";
import { createServer, type IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { brief, errorText } from "../../../core/text.ts";
import { HttpCall, HttpError } from "./http-call.ts";
import { checkSender, type Reach } from "./senders.ts";

export interface PageServer {
  port: number;
  close(): void;
}

const MAX_CONNECTIONS = 128;

/** The visual's frame inherits this policy, which is why it allows inline scripts. The frame adds its own. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'unsafe-inline'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src data:",
  "connect-src 'self'",
  "manifest-src 'self'",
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

/** Port 0 is any free one. The server keeps no process alive. */
export async function listen(
  port: number,
  build: string,
  handle: (call: HttpCall) => Promise<void>,
  reach: Reach = {},
): Promise<PageServer> {
  const buffered = { bytes: 0 };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const call = new HttpCall(request, response, buffered);
    response.setHeaders(HEADERS).setHeader("x-ask-anywhere", build);
    try {
      checkSender(request, reach);
      await handle(call);
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      response.statusCode = error instanceof HttpError ? error.status : 500;
      call.send("text/plain; charset=utf-8", brief(errorText(error), 300));
    } finally {
      call.release();
    }
  }

  // A large picture takes minutes on a slow line. A kept connection saves a phone its handshake.
  const server = createServer({ requestTimeout: 600_000, headersTimeout: 20_000, keepAliveTimeout: 15_000 }, serve);
  // A WebSocket passes the same guards and routes, and a refusal is an ordinary response.
  server.on("upgrade", (request: IncomingMessage) => {
    const response = new ServerResponse(request).on("finish", () => request.socket.destroySoon());
    response.assignSocket(request.socket.on("error", () => {}));
    void serve(request, response);
  });
  server.maxConnections = MAX_CONNECTIONS;
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(port, reach.lan ? "0.0.0.0" : "127.0.0.1"), "listening");
  // A failed accept, as when file descriptors run out, must not end Pi. The page tries again.
  server.on("error", () => {}).unref();
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

// Under which names the page may be reached, and how privately.
import type { IncomingMessage } from "node:http";
import { hostname, networkInterfaces } from "node:os";
import { brief } from "../../../core/text.ts";
import { HttpError } from "./http-call.ts";

/** Ways in besides loopback. */
export interface Reach {
  /** The address at which a proxy offers the page. */
  url?: URL;
  /** Listen on the local network too. */
  lan?: boolean;
}

/** Any port, since an SSH tunnel may end on another. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/;

/** Read afresh each time, since a laptop changes networks. */
function isOwnHost(host: string): boolean {
  const addresses = Object.values(networkInterfaces()).flatMap((each) => each?.map(({ address }) => address) ?? []);
  const name = hostname().toLowerCase();
  return [...addresses, name, `${name}.local`].includes(host.replace(/:\d{1,5}$/, ""));
}

/** The origins that a page which sends this `Host` may have. A proxy names loopback, or the outside host with any port. */
function originsFor(host: string, { url, lan }: Reach): string[] {
  const isLoopback = LOOPBACK_HOST.test(host);
  return [
    ...(isLoopback || (lan && isOwnHost(host)) ? [`http://${host}`] : []),
    ...(url && (isLoopback || host.replace(/:\d{1,5}$/, "") === url.hostname) ? [url.origin] : []),
  ];
}

export function checkSender({ headers: { host = "", origin, upgrade }, method }: IncomingMessage, reach: Reach): void {
  const origins = originsFor(host.toLowerCase(), reach);
  if (origins.length === 0) {
    const cure = "To reach the inbox under that name, give ask-anywhere serve its address with --url.";
    throw new HttpError(403, `This page is not served as "${brief(host, 80)}". ${cure}`);
  }
  if (origin === undefined ? method !== "GET" || upgrade === "websocket" : !origins.includes(origin))
    throw new HttpError(
      403,
      "Only the page itself may send this. Behind a proxy, give ask-anywhere serve the page's address with --url.",
    );
}

/** Whether a message that passed `checkSender` crossed no network as plain text. */
export function isPrivate({ headers, socket }: IncomingMessage): boolean {
  // The request for the page itself has no origin.
  const { origin = `http://${headers.host}` } = headers;
  const isFromHere = socket.remoteAddress?.startsWith("127.") ?? false;
  return isFromHere && (origin.startsWith("https://") || LOOPBACK_HOST.test(origin.slice("http://".length)));
}

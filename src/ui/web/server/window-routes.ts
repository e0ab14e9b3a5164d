// The window's addresses. Each request's page lies under its own token.
import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { LinkSchema } from "../protocol.ts";
import { openInBrowser } from "./browser.ts";
import { type HttpCall, HttpError } from "./http-call.ts";
import type { Pages } from "./pages.ts";
import { prove } from "./proof.ts";
import { sendWindowShell } from "./shell.ts";

export interface Door {
  id: string;
  token: string;
  /** Opens the page once, in the place of the token. */
  ticket?: { code: string; until: number };
  /** When a page last came through it. */
  enteredAt?: number;
  /** Where its page goes on, after an Ask back. */
  next?: string;
  closeWindow(): void;
}

/** How long a browser may take to start. */
const TICKET_MS = 120_000;

export function newToken(): string {
  return randomBytes(16).toString("hex");
}

/** Returns the ticket's path. It replaces the door's last one. */
export function issueTicket(door: Door): string {
  door.ticket = { code: newToken(), until: Date.now() + TICKET_MS };
  return `/open/${door.ticket.code}`;
}

function isSame(known: string | undefined, given: string): boolean {
  return known?.length === given.length && timingSafeEqual(Buffer.from(known), Buffer.from(given));
}

function redeem(doors: Door[], code: string, { response }: HttpCall): void {
  const door = doors.find(({ ticket }) => isSame(ticket?.code, code));
  if (!door?.ticket || door.ticket.until < Date.now())
    throw new HttpError(404, "This link has been used, or is too old. Open the window again from the question.");
  door.ticket = undefined;
  response.writeHead(303, { location: `/${door.token}/` }).end();
}

async function followLink(call: HttpCall): Promise<void> {
  const link = URL.parse((await call.message(LinkSchema)).url);
  if (!link || !["http:", "https:", "mailto:"].includes(link.protocol))
    throw new HttpError(400, "Only web and mail links can be opened.");
  await openInBrowser(link.href);
  await call.reply();
}

export async function routeWindow(pages: Pages, doors: Door[], call: HttpCall): Promise<void> {
  const { method } = call.request;
  const [, code] = /^open\/([0-9a-f]{32})$/.exec(call.path) ?? [];
  if (code && method === "GET") return redeem(doors, code, call);
  if (call.path === "proof" && method === "POST") {
    const tokenHashes = doors.map(({ token }) => hash("sha256", token));
    return prove(call, tokenHashes);
  }
  const [, token = "", path = ""] = /^([0-9a-f]{32})\/(.*)$/.exec(call.path) ?? [];
  const door = doors.find((each) => isSame(each.token, token));
  if (!door) throw new HttpError(404, "There is no question at this address.");

  const route = `${method} ${path}`;
  const guest = { only: door.id, via: "window", next: door.next };
  if (route === "GET " || route === "POST sync") door.enteredAt = Date.now();
  if (route === "GET ") return sendWindowShell(call, pages.assets, pages.update(call, guest));
  if (route.startsWith("GET assets/")) return pages.assets.send(path, call);
  if (route === "POST link") return followLink(call);
  if (route !== "POST close") return pages.handle(route, call, guest);
  await call.reply();
  door.closeWindow();
}

// The window's addresses. Each request's page lies under its own token.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { LinkSchema } from "../protocol.ts";
import { openInBrowser } from "./browser.ts";
import { type Exchange, Refusal } from "./exchange.ts";
import type { Pages } from "./pages.ts";
import { sendWindowShell } from "./shell.ts";

export interface Door {
  id: string;
  token: string;
  /** Opens the page once, in the place of the token. */
  ticket?: { code: string; until: number };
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

function redeem(doors: Door[], code: string, { response }: Exchange): void {
  const door = doors.find(({ ticket }) => isSame(ticket?.code, code));
  if (!door?.ticket || door.ticket.until < Date.now())
    throw new Refusal(404, "This link has been used, or is too old. Open the window again from the question.");
  door.ticket = undefined;
  response.writeHead(303, { location: `/${door.token}/` }).end();
}

async function followLink(exchange: Exchange): Promise<void> {
  const link = URL.parse((await exchange.message(LinkSchema)).url);
  if (!link || !["http:", "https:", "mailto:"].includes(link.protocol))
    throw new Refusal(400, "Only web and mail links can be opened.");
  await openInBrowser(link.href);
  await exchange.reply();
}

export async function routeWindow(pages: Pages, doors: Door[], exchange: Exchange): Promise<void> {
  const { method, headers } = exchange.request;
  const [, code] = /^open\/([0-9a-f]{32})$/.exec(exchange.path) ?? [];
  if (code && method === "GET") return redeem(doors, code, exchange);
  const [, token = "", path = ""] = /^([0-9a-f]{32})\/(.*)$/.exec(exchange.path) ?? [];
  const door = doors.find((each) => isSame(each.token, token));
  if (!door) throw new Refusal(404, "There is no question at this address.");

  const route = `${method} ${path}`;
  if (route === "GET ") return sendWindowShell(exchange, pages.assets, pages.firstUpdate(door.id, exchange));
  if (route.startsWith("GET assets/")) return pages.assets.send(path, exchange);
  if (route === "POST link") return followLink(exchange);
  if (route !== "POST close")
    return pages.handle(route, exchange, { only: door.id, via: "window", browser: headers["user-agent"] ?? "" });
  await exchange.reply();
  door.closeWindow();
}

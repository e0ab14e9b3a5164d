// The whole inbox as one page, for paired browsers.

import { hasEntries } from "../../../core/draft.ts";
import { isUnfinished, type RequestState, type Requests } from "../../../store/requests.ts";
import {
  type DecisionsQuery,
  type DecisionsReply,
  DecisionsSchema,
  type ListEntry,
  type ListReply,
  ListSchema,
  type Paired,
  PairSchema,
} from "../protocol.ts";
import { digest, endOf, expiredSecrets } from "./channel.ts";
import { HOME_SCREEN_HEAD, MANIFEST } from "./home-screen.ts";
import type { PageHost } from "./host.ts";
import { type HttpCall, HttpError, refusing } from "./http-call.ts";
import { type Guest, Pages, UNPAIRED } from "./pages.ts";
import { prove } from "./proof.ts";
import type { Reach } from "./senders.ts";
import { listen, type PageServer } from "./server.ts";
import { sendInboxShell } from "./shell.ts";
import { subjectOf } from "./title.ts";

interface ServedInbox extends Requests {
  /** The open, the queued and the recently ended requests, the open ones in their order. */
  all(): RequestState[];
  labelOf(id: string): string;
  /** A sentence for each link that is down. */
  downLinks(): string[];
  /** Notices the changes that the store hears nothing of. */
  refresh(): void;
}

export interface InboxHost extends PageHost {
  store: ServedInbox;
  /** Throws, with a message for the person, if the change cannot be made. */
  decisions(query: DecisionsQuery): DecisionsReply;
  /** The name of the device that has this token. Counts as a use. */
  deviceOf(token: string): string | undefined;
  /** The SHA-256 of each device's token, in hex. */
  tokenHashes(): string[];
  /** Uses up a pairing code. False if it is wrong, used or expired. */
  claim(code: string): boolean;
  /** Returns the new device's token. */
  addDevice(userAgent: string): string;
}

const CACHED = ["GET ", "GET manifest.json", "GET icon.png"];
const MAX_WRONG_CODES = 5;
const WRONG_CODE_MS = 60_000;
const ENDED_SHOWN = 20;
/** The inbox looks for a killed agent at most this often. */
const REFRESH_MS = 1000;

class InboxSite {
  readonly #host: InboxHost;
  readonly #pages: Pages;
  /** When wrong codes came, from anywhere: behind a proxy, all senders have one address. */
  #wrongCodes: number[] = [];
  #refreshedAt = 0;

  constructor(host: InboxHost) {
    this.#host = host;
    this.#pages = new Pages(host);
  }

  get build(): string {
    return this.#pages.assets.build;
  }

  async handle(call: HttpCall): Promise<void> {
    const { path, request, response } = call;
    const route = `${request.method} ${path}`;
    const { assets } = this.#pages;
    // With the shell at hand, the page opens while the server is away. One of an older build reloads itself.
    if (CACHED.includes(route)) response.setHeader("cache-control", "private, max-age=604800");
    if (route === "GET manifest.json") return call.send("application/manifest+json", MANIFEST);
    if (route === "GET icon.png") return call.send("image/png", assets.icon);
    if (route === "GET ") return sendInboxShell(call, assets, HOME_SCREEN_HEAD);
    if (route.startsWith("GET assets/")) return assets.send(path, call);
    if (route === "POST proof") return prove(call, this.#host.tokenHashes());

    // A browser can set no other header on a WebSocket.
    const { authorization = "", "sec-websocket-protocol": offered = "" } = request.headers;
    const token = /^Bearer (\S+)$/.exec(authorization)?.[1] ?? offered;
    const device = this.#host.deviceOf(token);
    if (route === "POST pair") return this.#pair(call, device ? token : undefined);
    if (!device) throw new HttpError(401, UNPAIRED);
    if (route === "POST decisions") return this.#decisions(call);
    this.#keepFresh();
    const guest: Guest = {
      via: /Mobi|Android/.test(request.headers["user-agent"] ?? "") ? "phone" : "browser",
      isRevoked: () => this.#host.deviceOf(token) === undefined,
    };
    return route === "POST list" ? this.#list(call, guest) : this.#pages.handle(route, call, guest);
  }

  close(): void {
    this.#pages.close();
  }

  #keepFresh(): void {
    if (Date.now() - this.#refreshedAt < REFRESH_MS) return;
    this.#refreshedAt = Date.now();
    this.#host.store.refresh();
  }

  /** A browser that is paired already keeps its token, so an old link in its history does no harm. */
  async #pair(call: HttpCall, token: string | undefined): Promise<void> {
    const { code } = await call.message(PairSchema, 1024);
    this.#wrongCodes = this.#wrongCodes.filter((at) => Date.now() - at < WRONG_CODE_MS);
    const isLocked = this.#wrongCodes.length >= MAX_WRONG_CODES;
    const isClaimed = !isLocked && this.#host.claim(code);
    if (!isClaimed && !token) {
      if (isLocked) throw new HttpError(429, "Too many wrong codes were tried. Wait a minute, and try again.");
      this.#wrongCodes.push(Date.now());
      throw new HttpError(
        403,
        "This code is wrong, used or over five minutes old. Run ask-anywhere pair for a new one.",
      );
    }
    const paired: Paired = { token: token ?? this.#host.addDevice(call.request.headers["user-agent"] ?? "") };
    await call.reply(paired);
  }

  async #decisions(call: HttpCall): Promise<void> {
    const query = await call.message(DecisionsSchema, 4096);
    await call.reply(await refusing(409, () => this.#host.decisions(query)));
  }

  async #list(call: HttpCall, guest: Guest): Promise<void> {
    const known = await call.message(ListSchema, 1024);
    const entries = this.#entries(guest);
    const version = digest(entries);
    const reply: ListReply = {
      settings: this.#pages.settings(),
      version,
      downLinks: this.#host.store.downLinks(),
      ...(version !== known.version && { entries }),
    };
    await call.reply(reply);
  }

  #entries(guest: Guest): ListEntry[] {
    const all = this.#host.store.all();
    const open = all.filter(({ outcome }) => !outcome);
    const owed = all.filter((item) => item.outcome && isUnfinished(item));
    const ended = all.filter((item) => !isUnfinished(item));
    return [...open, ...owed, ...ended.slice(-ENDED_SHOWN).reverse()].map((item) => {
      const { request, source } = item;
      return {
        id: request.id,
        askedAt: request.askedAt,
        subject: subjectOf(request),
        kind: request.kind,
        questions: request.questions.length,
        label: this.#host.store.labelOf(request.id),
        running: source?.running ?? true,
        blocking: this.#host.store.isAwaited(request.id),
        begun: hasEntries(item.draft),
        expired: expiredSecrets(item, this.#host.files).length > 0,
        end: endOf(item, guest.via),
      };
    });
  }
}

export async function serveInbox(host: InboxHost, port: number, reach: Reach): Promise<PageServer> {
  const site = new InboxSite(host);
  const server = await listen(port, site.build, (call) => site.handle(call), reach);
  return {
    port: server.port,
    close() {
      site.close();
      server.close();
    },
  };
}

// What a page may do with a request, in the window and behind `serve` alike.

import { hash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { MAX_IMAGE_BYTES } from "../../../core/limits.ts";
import { readSetting } from "../../../core/settings.ts";
import { errorText } from "../../../core/text.ts";
import type { Draft } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import {
  type Intro,
  type Kept,
  PAGE_SETTINGS,
  type PageSettings,
  SecretSchema,
  SettingSchema,
  SubmitSchema,
  type Sync,
  SyncSchema,
  type Update,
  type Watched,
} from "../protocol.ts";
import { Assets } from "./assets.ts";
import { Channel, type Visitor } from "./channel.ts";
import { type Exchange, Refusal } from "./exchange.ts";
import { Holds } from "./holds.ts";
import type { PageHost } from "./host.ts";
import { isPrivate } from "./senders.ts";
import { askerOf, titleOf } from "./title.ts";

/** A visitor whose token is known. */
export interface Guest extends Visitor {
  /** The one request that the token is for. Without it, each message names its request. */
  only?: string;
  /** Whether the token has been revoked since the message came. */
  isRevoked?(): boolean;
}

const PICTURE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);
const SECRET_ELSEWHERE =
  "This connection is not encrypted, so a secret is not taken here. Enter it on the agent's machine, in Pi or with the ask-anywhere command, or open this page over HTTPS.";
export const UNPAIRED = "This browser is not paired. Run ask-anywhere pair for a new link.";

async function kept(keeping: Promise<string>): Promise<Kept> {
  try {
    return { path: await keeping };
  } catch (error) {
    throw new Refusal(422, errorText(error));
  }
}

export class Pages {
  readonly assets: Assets;
  readonly holds = new Holds();
  readonly #host: PageHost;
  readonly #run = randomUUID().slice(0, 8);
  readonly #channels = new Map<string, Channel>();
  readonly #subscriptions: (() => void)[];

  /** Throws, naming the cure, if the page was not built. */
  constructor(host: PageHost) {
    this.assets = new Assets(host.root);
    this.#host = host;
    this.#subscriptions = [host.settings.subscribe(this.holds.check), host.store.subscribe(this.holds.check)];
  }

  /** A channel lasts as long as the store knows its request. */
  channel(id: string): Channel {
    const known = this.#channels.get(id);
    if (known) return known;
    const channel = new Channel(this.#host, id);
    this.#channels.set(id, channel);
    for (const each of this.#channels.keys()) if (!this.#host.store.get(each)) this.#channels.delete(each);
    return channel;
  }

  /** `route` is the method and the path within the page's own. */
  async handle(route: string, exchange: Exchange, guest: Guest): Promise<void> {
    const channelOf = (id?: string | null): Channel => this.channel(guest.only ?? id ?? "");
    const { files } = this.#host;
    switch (route) {
      case "POST sync":
        return this.#sync(exchange, guest);
      case "POST submit": {
        const message = await exchange.message(SubmitSchema);
        if (guest.isRevoked?.()) throw new Refusal(401, UNPAIRED);
        return exchange.reply(await channelOf(message.id).submit(message, guest));
      }
      case "POST picture":
        channelOf(exchange.query.get("id")).item();
        return exchange.reply(await kept(files.keepPicture(await exchange.bytes(MAX_IMAGE_BYTES, "picture"))));
      case "GET picture":
        return sendPicture(exchange, channelOf(exchange.query.get("id")));
      case "POST secret": {
        if (!isPrivate(exchange.request)) throw new Refusal(403, SECRET_ELSEWHERE);
        const { id, value } = await exchange.message(SecretSchema);
        const { questions } = channelOf(id).item().request;
        if (!questions.some(({ secret }) => secret)) throw new Refusal(400, "No secret was asked for.");
        return exchange.reply(await kept(files.keepSecret(value)));
      }
      case "POST setting":
        return this.#changeSetting(exchange);
      default:
        throw new Refusal(404, "There is nothing at this address.");
    }
  }

  /** What a page that has just loaded would be told first. */
  firstUpdate(id: string, exchange: Exchange): Update {
    return this.#update(this.channel(id), exchange, { client: "" });
  }

  /** Waits while the tag that a page has `seen` is that of `state`. Resolves to whether it could not, being crowded. */
  async hold(exchange: Exchange, guest: Guest, seen: string | undefined, state: () => unknown): Promise<boolean> {
    const isDue = (): boolean => seen !== this.#tagOf(state()) || guest.isRevoked?.() === true;
    const isWanted = seen !== undefined && !isDue();
    const isCrowded = isWanted && this.holds.isCrowded(guest.browser);
    if (isWanted && !isCrowded) await this.holds.wait(guest.browser, exchange.response, isDue);
    if (guest.isRevoked?.()) throw new Refusal(401, UNPAIRED);
    return isCrowded;
  }

  /** What every reply to a watching page has. */
  watched(state: unknown, crowded: boolean): Watched {
    return { tag: this.#tagOf(state), settings: this.#settings(), crowded };
  }

  close(): void {
    for (const leave of this.#subscriptions) leave();
  }

  #settings(): PageSettings {
    return Object.fromEntries(PAGE_SETTINGS.map((key) => [key, this.#host.settings.values[key]])) as PageSettings;
  }

  #tagOf(state: unknown): string {
    return hash("sha1", JSON.stringify([this.#run, this.#settings(), state]), "base64url").slice(0, 16);
  }

  async #sync(exchange: Exchange, guest: Guest): Promise<void> {
    const message = await exchange.message(SyncSchema);
    const channel = this.channel(guest.only ?? message.id ?? "");
    if (guest.isRevoked?.()) throw new Refusal(401, UNPAIRED);
    channel.hear(message.client);
    const offered = channel.save(message);
    const crowded = await channel.watchedDuring(this.hold(exchange, guest, message.seen, () => channel.state));
    if (exchange.response.destroyed) return;
    await exchange.reply(this.#update(channel, exchange, message, offered, crowded));
  }

  #update(channel: Channel, exchange: Exchange, message: Sync, offered?: Draft, crowded = false): Update {
    const item = message.version === undefined ? this.#host.store.get(channel.id) : undefined;
    return {
      ...this.watched(channel.state, crowded),
      ...channel.updateFor(message, offered),
      run: this.#run,
      intro: item && this.#introOf(item, exchange),
    };
  }

  #introOf(item: RequestState, { request }: Exchange): Intro {
    const secretElsewhere = isPrivate(request) ? undefined : SECRET_ELSEWHERE;
    const [title, label] = [titleOf(item, this.#host), askerOf(item, this.#host)];
    return { form: item.request, title, label, secretElsewhere };
  }

  async #changeSetting(exchange: Exchange): Promise<void> {
    const { key, value } = await exchange.message(SettingSchema);
    const read = readSetting(key, value);
    if ("expected" in read) throw new Refusal(400, `${key} must be ${read.expected}.`);
    await this.#host.settings.set(key, read.value);
    await exchange.reply();
  }
}

async function sendPicture(exchange: Exchange, channel: Channel): Promise<void> {
  const path = exchange.query.get("path") ?? "";
  const type = PICTURE_TYPES.get(extname(path).toLowerCase());
  const bytes = type && channel.hasPicture(path) && (await readFile(path).catch(() => undefined));
  if (!type || !bytes) throw new Refusal(404, "There is no such picture.");
  exchange.send(type, bytes);
}

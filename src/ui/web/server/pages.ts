// What a page may do with a request, in the window and behind `serve` alike.

import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { MAX_IMAGE_BYTES } from "../../../core/limits.ts";
import { readSetting } from "../../../core/settings.ts";
import { followUpOf, type RequestState } from "../../../store/requests.ts";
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
  TakeBackSchema,
  type Update,
} from "../protocol.ts";
import { Assets } from "./assets.ts";
import { Bell } from "./bell.ts";
import { Channel } from "./channel.ts";
import type { PageHost } from "./host.ts";
import { type HttpCall, HttpError, refusing } from "./http-call.ts";
import { isPrivate } from "./senders.ts";
import { askerOf, subjectOf, titleOf } from "./title.ts";

/** A visitor whose token is known. */
export interface Guest {
  /** The surface's name in an outcome. */
  via: string;
  /** The one request that the token is for. Without it, each message names its request. */
  only?: string;
  /** The address of the request that follows that one. */
  next?: string;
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
  return { path: await refusing(422, () => keeping) };
}

export class Pages {
  readonly assets: Assets;
  readonly bell = new Bell();
  readonly #host: PageHost;
  readonly #run = randomUUID().slice(0, 8);
  readonly #subscriptions: (() => void)[];

  /** Throws, naming the cure, if the page was not built. */
  constructor(host: PageHost) {
    this.assets = new Assets(host.root);
    this.#host = host;
    this.#subscriptions = [
      host.settings.subscribe(() => this.bell.ring()),
      // A new request may be the one that a page waits for after an Ask back.
      host.store.subscribe((change) =>
        this.bell.ring("id" in change && change.type !== "asked" ? change.id : undefined),
      ),
    ];
  }

  /** `route` is the method and the path within the page's own. */
  async handle(route: string, call: HttpCall, guest: Guest): Promise<void> {
    const channelOf = (id?: string | null): Channel => new Channel(this.#host, guest.only ?? id ?? "", guest.via);
    const { files } = this.#host;
    // A body can take minutes to arrive, and its device may be revoked meanwhile.
    const messageOf: HttpCall["message"] = async (schema, limit) => {
      const message = await call.message(schema, limit);
      if (guest.isRevoked?.()) throw new HttpError(401, UNPAIRED);
      return message;
    };
    switch (route) {
      case "GET changes":
        return this.bell.accept(call, {
          id: guest.only ?? (call.query.get("id") || undefined),
          isRevoked: guest.isRevoked,
        });
      case "POST sync":
        return call.reply(this.update(call, guest, await messageOf(SyncSchema)));
      case "POST submit": {
        const message = await messageOf(SubmitSchema);
        return call.reply(await channelOf(message.id).submit(message));
      }
      case "POST take-back":
        await channelOf((await messageOf(TakeBackSchema, 1024)).id).takeBack();
        return call.reply();
      case "POST picture":
        channelOf(call.query.get("id")).item();
        return call.reply(await kept(files.keepPicture(await call.bytes(MAX_IMAGE_BYTES, "picture"))));
      case "GET picture":
        return sendPicture(call, channelOf(call.query.get("id")));
      case "POST secret": {
        if (!isPrivate(call.request)) throw new HttpError(403, SECRET_ELSEWHERE);
        const { id, value } = await messageOf(SecretSchema);
        const { questions } = channelOf(id).item().request;
        if (!questions.some(({ secret }) => secret)) throw new HttpError(400, "No secret was asked for.");
        return call.reply(await kept(files.keepSecret(value)));
      }
      case "POST setting":
        return this.#changeSetting(call);
      default:
        throw new HttpError(404, "There is nothing at this address.");
    }
  }

  /** The reply to a `sync`. A page that has just loaded sends an empty one. */
  update(call: HttpCall, { only, via, next }: Guest, message: Sync = {}): Update {
    const id = only ?? message.id ?? "";
    const item = message.version === undefined ? this.#host.store.get(id) : undefined;
    return {
      ...new Channel(this.#host, id, via).sync(message),
      settings: this.settings(),
      run: this.#run,
      next: only ? next : followUpOf(this.#host.store, id)?.request.id,
      intro: item && this.#introOf(item, call),
    };
  }

  settings(): PageSettings {
    return Object.fromEntries(PAGE_SETTINGS.map((key) => [key, this.#host.settings.values[key]])) as PageSettings;
  }

  close(): void {
    for (const leave of this.#subscriptions) leave();
    this.bell.close();
  }

  #introOf(item: RequestState, { request }: HttpCall): Intro {
    const secretElsewhere = isPrivate(request) ? undefined : SECRET_ELSEWHERE;
    const [title, label] = [titleOf(item, this.#host), askerOf(item, this.#host)];
    return { form: item.request, title, subject: subjectOf(item.request), label, secretElsewhere };
  }

  async #changeSetting(call: HttpCall): Promise<void> {
    const { key, value } = await call.message(SettingSchema);
    const read = readSetting(key, value);
    if ("expected" in read) throw new HttpError(400, `${key} must be ${read.expected}.`);
    await this.#host.settings.set(key, read.value);
    await call.reply();
  }
}

async function sendPicture(call: HttpCall, channel: Channel): Promise<void> {
  const path = call.query.get("path") ?? "";
  const type = PICTURE_TYPES.get(extname(path).toLowerCase());
  const bytes = type && channel.hasPicture(path) && (await readFile(path).catch(() => undefined));
  if (!type || !bytes) throw new HttpError(404, "There is no such picture.");
  call.send(type, bytes);
}

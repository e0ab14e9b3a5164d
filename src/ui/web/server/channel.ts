// One request, as its pages share it.

import { hash } from "node:crypto";
import { fitsForm } from "../../../core/draft.ts";
import { mergeDrafts } from "../../../core/merge.ts";
import { applyPatch } from "../../../core/patch.ts";
import type { Draft, Submitted } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import type { RequestState } from "../../../store/requests.ts";
import { sentDraft } from "../../../store/requests.ts";
import type { End, Submit, Sync, Update } from "../protocol.ts";
import { admitted, isKnownPicture } from "./admit.ts";
import { Refusal } from "./exchange.ts";
import type { PageHost } from "./host.ts";

/** A page with an older version gets the draft, and merges by itself. */
const REMEMBERED_VERSIONS = 8;
const REMEMBERED_CLIENTS = 64;
/** The longest that a page in view pauses between two messages. */
const BETWEEN_MESSAGES_MS = 500;

const versions = new WeakMap<Draft, string>();

/** A version follows from the content, so it means the same after a restart. */
function versionOf(draft: Draft): string {
  const version = versions.get(draft) ?? hash("sha1", JSON.stringify(draft), "base64url").slice(0, 16);
  versions.set(draft, version);
  return version;
}

function remember<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as string);
}

export function endOf(item: RequestState | undefined): End | undefined {
  if (!item) return { status: "gone", delivery: "sent" };
  const { outcome, queued } = item;
  const delivery = queued ? "queued" : "sent";
  return outcome && { status: outcome.status, via: outcome.via, delivery, ...queued };
}

/** Who sends a message. */
export interface Visitor {
  /** Names the browser, which all of its tabs share. */
  browser: string;
  /** The surface's name in an outcome. */
  via: string;
}

interface Attempt extends Visitor {
  client: string;
  version: string;
}

export class Channel {
  readonly id: string;
  /** How many loads of the page have been heard from. */
  visits = 0;
  readonly #host: PageHost;
  /** The drafts that pages were last given, by version. */
  readonly #given = new Map<string, Draft>();
  /** The number of each client's last save. Its messages may cross when the page closes. */
  readonly #saves = new Map<string, number>();
  /** Submissions that are on their way, or were taken. */
  readonly #attempts = new Set<Attempt>();
  #listening = 0;
  #answeredAt = 0;

  constructor(host: PageHost, id: string) {
    this.#host = host;
    this.id = id;
  }

  /** Whether a page that is in view follows the request. */
  get isWatched(): boolean {
    return this.#listening > 0 || Date.now() - this.#answeredAt < BETWEEN_MESSAGES_MS;
  }

  /** Differs whenever an update would. */
  get state(): unknown {
    const item = this.#host.store.get(this.id);
    return [item && versionOf(item.draft), item?.source, endOf(item)];
  }

  /** The submission from a page that settled the request, if one did. */
  get winner(): Attempt | undefined {
    const item = this.#host.store.get(this.id);
    const sent = item?.outcome && versionOf(sentDraft(item));
    return [...this.#attempts].find(({ via, version }) => via === item?.outcome?.via && version === sent);
  }

  /** The request, as long as it is open. */
  item(): RequestState {
    const item = this.#host.store.getOpen(this.id);
    if (!item) throw new Refusal(410, WORDS.notOpen);
    return item;
  }

  hasPicture(path: string): boolean {
    return isKnownPicture(path, this.#known(), this.#host.files);
  }

  hear(client: string): void {
    if (!this.#saves.has(client)) this.visits++;
    remember(this.#saves, client, this.#saves.get(client) ?? 0, REMEMBERED_CLIENTS);
  }

  /** Returns the draft as the page has it, if the save was applied. */
  save({ client, version = "", save }: Sync): Draft | undefined {
    const item = this.#host.store.getOpen(this.id);
    if (!save || !item || save.n <= (this.#saves.get(client) ?? 0)) return undefined;
    const base = version === versionOf(item.draft) ? item.draft : this.#given.get(version);
    if (!base) return undefined;
    const offered = applyPatch(item.request, base, save.patch);
    if (!offered) throw new Refusal(400, "The changes do not fit the questions.");
    this.#saves.set(client, save.n);
    const merged = mergeDrafts(base, admitted(offered, this.#known(), this.#host.files), item.draft);
    if (versionOf(merged) !== versionOf(item.draft)) this.#host.store.edit(this.id, merged);
    return offered;
  }

  watchedDuring<Value>(hold: Promise<Value>): Promise<Value> {
    this.#listening++;
    return hold.finally(() => this.#listening--);
  }

  /** What the sender of a message lacks. `offered` is what `save` returned. */
  updateFor(message: Sync, offered: Draft | undefined): Pick<Update, "saved" | "version" | "draft" | "end" | "source"> {
    this.#answeredAt = Date.now();
    const item = this.#host.store.get(this.id);
    const ending = endOf(item);
    const end = ending && {
      ...ending,
      here: this.winner?.client === message.client,
      replacement: item?.outcome?.replacement,
    };
    if (!item) return { saved: false, end };
    const version = versionOf(item.draft);
    remember(this.#given, version, item.draft, ending ? 1 : REMEMBERED_VERSIONS);
    const theirs = offered ? versionOf(offered) : message.version;
    const draft = theirs === version ? undefined : item.draft;
    return { saved: offered !== undefined, version, draft, end, source: item.source };
  }

  async submit({ client, intent, draft: shown }: Submit, visitor: Visitor): Promise<Submitted> {
    const { store, files } = this.#host;
    const item = store.getOpen(this.id);
    if (!item) return { state: "refused", message: WORDS.notOpen };
    if (!fitsForm(item.request, shown)) throw new Refusal(400, "The draft does not fit the questions.");
    const draft = admitted(shown, this.#known(), files);
    const lost = intent === "cancel" ? undefined : lostFile(shown, draft);
    if (lost) return lost;

    const attempt = { ...visitor, client, version: versionOf(draft) };
    const replacement = attempt.version === versionOf(item.draft) ? undefined : draft;
    this.#attempts.add(attempt);
    const submitted = await store.submit(this.id, { intent, via: visitor.via, replacement });
    if (submitted.state === "refused") this.#attempts.delete(attempt);
    else for (const earlier of this.#attempts) if (earlier !== attempt) this.#attempts.delete(earlier);
    return submitted;
  }

  #known(): Draft[] {
    const item = this.#host.store.get(this.id);
    return [item?.draft, item?.outcome?.replacement, ...this.#given.values()].filter((draft) => draft !== undefined);
  }
}

/** The refusal of a draft that shows a file which would not be sent. */
function lostFile(shown: Draft, draft: Draft): Submitted | undefined {
  for (const [q, { secret, images }] of shown.answers.entries()) {
    const kept = draft.answers[q];
    if (kept?.secret !== secret) return { state: "refused", q, message: "The secret has expired. Enter it again." };
    if (kept.images.length < images.length)
      return { state: "refused", q, message: "A picture is no longer there. Remove it, and attach it again." };
  }
  return undefined;
}

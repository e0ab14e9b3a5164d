// One request, as its pages read, save and send it.

import { hash } from "node:crypto";
import { parse } from "valibot";
import { fitsForm } from "../../../core/draft.ts";
import { isEqual } from "../../../core/json.ts";
import { withoutCursor } from "../../../core/merge.ts";
import { receiptOf } from "../../../core/receipt.ts";
import { type Draft, DraftSchema, type Form, type Intent, type Submitted } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import type { RequestState } from "../../../store/requests.ts";
import { isUnfinished, sentDraft } from "../../../store/requests.ts";
import type { End, Submit, Sync, Update } from "../protocol.ts";
import { admitted, isKnownPicture } from "./admit.ts";
import type { PageFiles, PageHost } from "./host.ts";
import { HttpError } from "./http-call.ts";

const INTENTS: Partial<Record<string, Intent>> = { cancelled: "cancel", clarify: "clarify" };

export function digest(value: unknown): string {
  return hash("sha1", JSON.stringify(value), "base64url").slice(0, 16);
}

/** A version follows from the entries alone, so it means the same after a restart. The schema orders the keys. */
function versionOf(form: Form, draft: Draft): string {
  return digest(parse(DraftSchema, withoutCursor(form, draft)));
}

/** How a request ended, for a page on the surface `via`. */
export function endOf(item: RequestState | undefined, via: string): End | undefined {
  if (!item) return { status: "gone", delivery: "sent" };
  const { outcome, queued } = item;
  const version = outcome?.via === via ? versionOf(item.request, sentDraft(item)) : undefined;
  return (
    outcome && { status: outcome.status, via: outcome.via, delivery: queued ? "queued" : "sent", ...queued, version }
  );
}

/** The questions of an open or queued request whose answer names a secret's file that is gone. */
export function expiredSecrets(item: RequestState, files: PageFiles): number[] {
  const entries = isUnfinished(item) ? receiptOf(item.request, sentDraft(item)).entries : [];
  return entries.flatMap(({ secret }, q) => (secret && !files.isKeptSecret(secret) ? [q] : []));
}

export class Channel {
  readonly #host: PageHost;
  readonly #id: string;
  /** The name in an outcome of the surface that the page is on. */
  readonly #via: string;

  constructor(host: PageHost, id: string, via: string) {
    this.#host = host;
    this.#id = id;
    this.#via = via;
  }

  /** The request. Throws unless it is open. */
  item(): RequestState {
    const item = this.#host.store.getOpen(this.#id);
    if (!item) throw new HttpError(410, WORDS.notOpen);
    return item;
  }

  hasPicture(path: string): boolean {
    const item = this.#host.store.get(this.#id);
    return item !== undefined && isKnownPicture(path, item, this.#host.files);
  }

  /** Stores the message's draft if it was made from the stored one, and returns what the page then lacks. */
  sync({ version: known, save }: Sync): Omit<Update, "run" | "settings" | "intro"> {
    const { store, files } = this.#host;
    const open = store.getOpen(this.#id);
    const saved = open !== undefined && save !== undefined && known === versionOf(open.request, open.draft);
    if (saved) store.edit(this.#id, this.#admit(save, open));
    const item = store.get(this.#id);
    const end = endOf(item, this.#via);
    if (!item) return { saved: false, end };
    const { request, draft, source, outcome } = item;
    const version = versionOf(request, draft);
    const isKnown = version === (saved ? versionOf(request, save) : known);
    return {
      saved,
      version,
      draft: isKnown ? undefined : draft,
      source,
      expired: expiredSecrets(item, files),
      end: end && { ...end, replacement: outcome?.replacement },
    };
  }

  /** Sends the draft that the page showed, unless the stored one has other entries. A repeat is told how it went. */
  async submit({ intent, draft: shown }: Submit): Promise<Submitted> {
    const item = this.#host.store.get(this.#id);
    if (!item) return { state: "refused", message: WORDS.notOpen };
    const { request, outcome, queued } = item;
    const draft = this.#admit(shown, item);
    const version = versionOf(request, shown);
    if (outcome) {
      const isRepeat = endOf(item, this.#via)?.version === version && intent === (INTENTS[outcome.status] ?? "send");
      if (!isRepeat) return { state: "refused", message: WORDS.notOpen };
      return queued ? { state: "queued", ...queued } : { state: "sent" };
    }
    if (version !== versionOf(request, item.draft)) return { state: "refused", message: WORDS.changed };
    const [q] = intent === "cancel" ? [] : expiredSecrets(item, this.#host.files);
    if (q !== undefined) return { state: "refused", q, message: "The secret has expired. Enter it again." };
    const replacement = isEqual(draft, item.draft) ? undefined : draft;
    return this.#host.store.submit(this.#id, { intent, via: this.#via, replacement });
  }

  /** Opens a queued answer again. Throws, with the cause, if it is too late. */
  async takeBack(): Promise<void> {
    const refusal = await this.#host.store.takeBack(this.#id);
    if (refusal) throw new HttpError(409, refusal);
  }

  #admit(draft: Draft, item: RequestState): Draft {
    if (!fitsForm(item.request, draft)) throw new HttpError(400, "The draft does not fit the questions.");
    return admitted(draft, item, this.#host.files);
  }
}

// What the page and its server say to each other. The page imports only the types, to stay small.
//
// The page posts, and the server replies. A WebSocket at `changes` carries no data, and only tells the page when to ask
// again. The page also asks every two seconds, which is how it notices a dead line.
//
// Every reply names the page's build in its `x-ask-anywhere` header. A page of another build reloads, so neither side
// needs to understand an older one. Only `/proof` and `/pair`, which come before that, stay the same in every build.

import * as v from "valibot";
import type { Settings } from "../../core/settings.ts";
import {
  type Draft,
  DraftSchema,
  type Form,
  IntentSchema,
  type Outcome,
  type Queued,
  type Source,
} from "../../core/types.ts";

/** The settings that a page may change. */
const APPEARANCE_KEYS = ["window.theme", "window.palette", "window.animation", "window.zoom"] as const;
export const PAGE_SETTINGS = [...APPEARANCE_KEYS, "keys.note", "keys.askBack", "keys.reader"] as const;
export type PageSettings = Pick<Settings, (typeof PAGE_SETTINGS)[number]>;

const Name = v.pipe(v.string(), v.maxLength(200));

// From the page.

/** `id` is left out where the token is for one request. */
const id = v.optional(Name);

/** `version` is that of the entries that the page has. */
export const ListSchema = v.object({ version: v.optional(Name) });

export const SyncSchema = v.object({
  id,
  /** The version of the draft that the page has. Without one, the reply has the `intro`. */
  version: v.optional(Name),
  /** Replaces the stored draft, if that is still of this version. Otherwise the page merges, and saves again. */
  save: v.optional(DraftSchema),
});
export type Sync = v.InferOutput<typeof SyncSchema>;

/** `draft` is what the page showed. It is sent only if the stored draft has the same entries. */
export const SubmitSchema = v.object({ id, intent: IntentSchema, draft: DraftSchema });
export type Submit = v.InferOutput<typeof SubmitSchema>;

export const TakeBackSchema = v.object({ id });
export const SecretSchema = v.object({ id, value: v.string() });
export const SettingSchema = v.object({ key: v.picklist(APPEARANCE_KEYS), value: v.unknown() });
export const LinkSchema = v.object({ url: v.pipe(v.string(), v.maxLength(8000)) });
export const PairSchema = v.object({ code: Name });

/** `name` is the SHA-256 of "page NONCE HASH", where HASH is the token's. */
export const ChallengeSchema = v.object({ nonce: Name, name: Name });
export type Challenge = v.InferOutput<typeof ChallengeSchema>;

/** Makes the change, if one is given, and then searches the decisions. */
export const DecisionsSchema = v.object({
  words: v.pipe(v.string(), v.maxLength(200)),
  change: v.optional(v.object({ does: v.picklist(["pin", "unpin", "forget"]), id: Name })),
});
export type DecisionsQuery = v.InferOutput<typeof DecisionsSchema>;

// From the server. It is of the page's own build, so the page takes these unchecked.

export interface DecisionsReply {
  /** The newest and the pinned, newest first. `more` counts those that are left out. */
  rows: { id: string; question: string; choice: string; remarks: string[]; facts: string; pinned: boolean }[];
  more: number;
  problems: string[];
}

export interface Proof {
  /** The SHA-256 of "server NONCE HASH", or null if the token is unknown. */
  proof: string | null;
}

export interface Paired {
  token: string;
}

/** The reply to a picture or a secret. */
export interface Kept {
  path: string;
}

export interface Intro {
  form: Form;
  title: string;
  /** As in the list. */
  subject: string;
  /** The project and the agent, or Pi and its session. */
  label?: string;
  /** Where to enter a secret, if this page must not send one. */
  secretElsewhere?: string;
}

export interface End extends Queued {
  /** `gone`: the request is not there any more. */
  status: Outcome["status"] | "gone";
  via?: string;
  delivery: "sent" | "queued";
  /** The version of the draft that was sent, if it came from this kind of surface. */
  version?: string;
}

export interface Update {
  settings: PageSettings;
  /** New for each start of the server. */
  run: string;
  intro?: Intro;
  source?: Source;
  /** Whether the message's `save` was applied. */
  saved: boolean;
  /** The shared draft's. A request that is gone has none. */
  version?: string;
  /** Left out where the page has it. */
  draft?: Draft;
  /** The questions whose secret's file has expired or was deleted. */
  expired?: number[];
  /** Where the request is that follows this page's Ask back: its id, or in the window its address. */
  next?: string;
  end?: End & { replacement?: Draft };
}

export interface ListEntry {
  id: string;
  askedAt: string;
  /** The title, or the first question, as plain text. */
  subject: string;
  kind?: Form["kind"];
  questions: number;
  /** The project and the agent. */
  label: string;
  running: boolean;
  /** An agent stands still until this is answered. */
  blocking: boolean;
  /** Something has been entered. */
  begun: boolean;
  /** The file of a secret that was entered is gone. */
  expired: boolean;
  end?: End;
}

export interface ListReply {
  settings: PageSettings;
  version: string;
  downLinks: string[];
  /** Left out where the page has them. The open requests come first, in the order of `Requests.open`. */
  entries?: ListEntry[];
}

// What the page and its server say to each other. The page imports only the types, to stay small.
//
// The page asks and the server replies; no stream stays open. To hear of changes, a page sends the `tag` of the last
// reply as `seen`, and the server holds the next reply until it would differ.
//
// Every reply names the page's build in its `x-ask-anywhere` header. A page of another build reloads, so neither side
// needs to understand an older one.

import * as v from "valibot";
import { SETTINGS, type Settings } from "../../core/settings.ts";
import {
  DraftSchema,
  FormSchema,
  Index,
  IntentSchema,
  OutcomeSchema,
  QueuedSchema,
  SourceSchema,
} from "../../core/types.ts";

/** The settings that a page may change. */
const APPEARANCE_KEYS = ["window.theme", "window.palette", "window.animation", "window.zoom"] as const;
export const PAGE_SETTINGS = [...APPEARANCE_KEYS, "keys.note", "keys.askBack", "keys.reader"] as const;
export type PageSettings = Pick<Settings, (typeof PAGE_SETTINGS)[number]>;
const PageSettingsSchema = v.custom<PageSettings>((settings) =>
  PAGE_SETTINGS.every((key) => SETTINGS[key].read(String((settings as PageSettings | undefined)?.[key])) !== undefined),
);

const Name = v.pipe(v.string(), v.maxLength(200));

// From the page.

export const WatchSchema = v.object({ seen: v.optional(Name) });
export type Watch = v.InferOutput<typeof WatchSchema>;

/** `id` is left out where the token is for one request. `client` is new for each load of the page. */
const Sender = { id: v.optional(Name), client: Name };

export const SyncSchema = v.object({
  ...WatchSchema.entries,
  ...Sender,
  /** The version of the draft that the page has. Without one, the reply has the `intro`. */
  version: v.optional(Name),
  /** Changes to that version. A save that was overtaken by one with a higher `n` is not applied. */
  save: v.optional(v.object({ n: Index, patch: v.record(v.string(), v.unknown()) })),
});
export type Sync = v.InferOutput<typeof SyncSchema>;

/** `draft` is what the page showed, whatever the shared one has become. */
export const SubmitSchema = v.object({ ...Sender, intent: IntentSchema, draft: DraftSchema });
export type Submit = v.InferOutput<typeof SubmitSchema>;

export const SecretSchema = v.object({ id: Sender.id, value: v.string() });
export const SettingSchema = v.object({ key: v.picklist(APPEARANCE_KEYS), value: v.unknown() });
export const LinkSchema = v.object({ url: v.pipe(v.string(), v.maxLength(8000)) });
export const PairSchema = v.object({ code: Name });

// From the server.

const PairedSchema = v.object({ token: v.string() });
export type Paired = v.InferOutput<typeof PairedSchema>;

/** The reply to a picture or a secret. */
const KeptSchema = v.object({ path: v.string() });
export type Kept = v.InferOutput<typeof KeptSchema>;

const WatchedSchema = v.object({
  tag: v.string(),
  settings: PageSettingsSchema,
  /** The reply was not held, since this browser has too many that are. The page rests before it asks again. */
  crowded: v.boolean(),
});
export type Watched = v.InferOutput<typeof WatchedSchema>;

const IntroSchema = v.object({
  form: FormSchema,
  title: v.string(),
  /** The project and the agent, or Pi and its session. */
  label: v.optional(v.string()),
  /** Where to enter a secret, if this page must not send one. */
  secretElsewhere: v.optional(v.string()),
});
export type Intro = v.InferOutput<typeof IntroSchema>;

const EndSchema = v.object({
  /** `gone`: the request is not there any more. */
  status: v.picklist([...OutcomeSchema.entries.status.options, "gone"]),
  via: v.optional(v.string()),
  delivery: v.picklist(["sent", "queued"]),
  ...QueuedSchema.entries,
});
export type End = v.InferOutput<typeof EndSchema>;

export const UpdateSchema = v.object({
  ...WatchedSchema.entries,
  /** New for each start of the server. */
  run: v.string(),
  intro: v.optional(IntroSchema),
  source: v.optional(SourceSchema),
  /** Whether the message's `save` was applied. */
  saved: v.boolean(),
  /** The shared draft's. A request that is gone has none. */
  version: v.optional(v.string()),
  /** Left out where the page has it. */
  draft: v.optional(DraftSchema),
  /** `here`: this page settled the request. */
  end: v.optional(v.object({ ...EndSchema.entries, here: v.boolean(), replacement: v.optional(DraftSchema) })),
});
export type Update = v.InferOutput<typeof UpdateSchema>;

const ListEntrySchema = v.object({
  id: v.string(),
  askedAt: v.string(),
  /** The title, or the first question, as plain text. */
  subject: v.string(),
  questions: Index,
  /** The project and the agent. */
  label: v.string(),
  running: v.boolean(),
  /** An agent stands still until this is answered. */
  blocking: v.boolean(),
  /** Something has been entered. */
  begun: v.boolean(),
  /** `here`: this browser settled the request. */
  end: v.optional(v.object({ ...EndSchema.entries, here: v.boolean() })),
});
export type ListEntry = v.InferOutput<typeof ListEntrySchema>;

/** The open requests come first, in the order of `Requests.open`. */
export const ListingSchema = v.object({ ...WatchedSchema.entries, entries: v.array(ListEntrySchema) });
export type Listing = v.InferOutput<typeof ListingSchema>;

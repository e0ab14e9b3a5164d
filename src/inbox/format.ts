// The files of the inbox folder. Each is JSON with a version `v`, and is named SESSION-ID.KIND. A reopened question gets a
// new id, so an old reply cannot settle it.
//
//   KIND     Written by       Holds
//   open     the asker        The request, its source, and the owning process
//   draft    whoever types    The shared draft
//   reply    whoever answers  The answer, for as long as it is queued
//   missing  whoever tidies   Nothing. Its time is when the session was first not found.
//   done     the asker        How the request ended. Only the latest 50 stay for their ten minutes.
//   taken    the asker        The winning reply, on a disk too full for `done`
//   assumed  a subagent       Its assumptions and the unsent draft, for the session that started it

import * as v from "valibot";
import { statusOf } from "../core/answers.ts";
import {
  ChangedFileSchema,
  CleanText,
  DraftSchema,
  type Form,
  Index,
  IntentSchema,
  type Outcome,
  OutcomeSchema,
  QueuedSchema,
  RequestSchema,
  SourceSchema,
} from "../core/types.ts";
import { shortHash } from "../system/hash.ts";

export const INBOX_FORMAT = 1;

/** The session that asks. */
const WhoSchema = v.object({
  /** The same for every process that opens this session. */
  session: v.string(),
  /** The conversation, where its requests are spread over several sessions. */
  chat: v.optional(v.string()),
  ...v.omit(SourceSchema, ["running", "missing", "branch", "machine"]).entries,
  /** The file that holds the journal. Without one, a request ends with its process. */
  file: v.optional(v.string()),
  /** The command that starts the session again. */
  resume: v.optional(CleanText),
  /** What an answer that is given while it is not running still waits for, once it runs again. */
  until: QueuedSchema.entries.until,
  /** The client's process, where the session ends with that. */
  client: v.optional(v.string()),
  /** Whose subagent this is. */
  parent: v.optional(v.string()),
});
export type Who = v.InferOutput<typeof WhoSchema>;

export function chatOf({ chat, session }: Who): string {
  return chat ?? session;
}

/** A request that is open, or whose outcome is queued. Only its owner writes it. */
const EntrySchema = v.object({
  request: RequestSchema,
  asker: WhoSchema,
  /** The process that takes replies. Absent once the session has shut down. */
  owner: v.optional(v.string()),
  awaited: v.boolean(),
  /** A notification went out, so the next owner sends none and withdraws that one. */
  rung: v.optional(v.boolean()),
  /** That notification has been withdrawn. */
  silenced: v.optional(v.boolean()),
  /** The last reply that the owner has journalled, and what it still waits for. */
  taken: v.optional(v.object({ token: v.string(), until: QueuedSchema.entries.until })),
  /** The last reply that the owner turned down. */
  refused: v.optional(
    v.object({
      token: v.string(),
      message: CleanText,
      q: v.optional(Index),
      changedFile: v.optional(ChangedFileSchema),
    }),
  ),
});
export type InboxEntry = v.InferOutput<typeof EntrySchema>;

/** Whether a notification is out, and has yet to be withdrawn. */
export function isRinging({ rung, silenced }: InboxEntry): boolean {
  return Boolean(rung && !silenced);
}

/** The person's last word on a request. It is queued until the request ends, and a later one may take its place. */
const ReplySchema = v.object({
  token: v.string(),
  /** The session's own id for the request, by which it finds the reply's place even if the entry is damaged. */
  to: v.string(),
  intent: IntentSchema,
  via: CleanText,
  draft: DraftSchema,
  /** It takes back the reply that it replaces, and answers nothing. */
  takesBack: v.optional(v.boolean()),
  /** Its writer has withdrawn the notification, since no owner ran. */
  silenced: v.optional(v.boolean()),
});
export type Reply = v.InferOutput<typeof ReplySchema>;

/** The outcome that a reply asks for. */
export function outcomeOf(form: Form, { intent, via, draft }: Reply): Outcome {
  return { status: statusOf(form, draft, intent), via, replacement: draft };
}

/** How a request ended. It acknowledges the reply whose token it has. */
const DoneSchema = v.object({
  request: RequestSchema,
  asker: WhoSchema,
  status: OutcomeSchema.entries.status,
  via: CleanText,
  draft: DraftSchema,
  token: v.optional(v.string()),
  at: v.optional(v.string()),
});

/** What a subagent assumed, on the way to the session that started it. */
const AssumptionsSchema = v.object({
  request: RequestSchema,
  source: v.omit(SourceSchema, ["running", "missing"]),
  /** The process that started the subagent. While it runs, no other Pi with that session takes this. */
  parent: v.optional(v.string()),
  /** What the person had begun to answer. */
  draft: v.optional(DraftSchema),
});
export type Assumptions = v.InferOutput<typeof AssumptionsSchema>;

export const SCHEMAS = {
  open: EntrySchema,
  draft: v.object({ token: v.string(), draft: DraftSchema }),
  reply: ReplySchema,
  done: DoneSchema,
  /** The winning reply under a second name. That takes no space, so it acknowledges when the ending cannot be written. */
  taken: ReplySchema,
  assumed: AssumptionsSchema,
  /** Its time is when the request's session was first found to be missing. */
  missing: v.object({}),
};
export type Kind = keyof typeof SCHEMAS;
export type FileContent<Of extends Kind> = v.InferOutput<(typeof SCHEMAS)[Of]>;

/** Eight random characters, starting with a letter. */
export function newToken(): string {
  const least = 10 * 36 ** 7;
  return Math.floor(least + Math.random() * (36 ** 8 - least)).toString(36);
}

/** How the stems of one session begin, so that it finds its files without reading others. */
export function groupOf(name: string): string {
  return `${shortHash(name, 12)}-`;
}

/** A stem is GROUP-ID. The id is new for each opening of a request, so an old reply cannot settle a reopened one. */
export function idOf(stem: string): string {
  return stem.slice(stem.indexOf("-") + 1);
}

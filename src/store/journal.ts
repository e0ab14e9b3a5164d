// What a store records. In Pi these are the session's custom entries of the type `ask-anywhere`, and elsewhere the lines
// of a file. Each has `v` and an `op`. A journal is never rewritten for a new format, so one can hold several.
import * as v from "valibot";
import { DraftSchema, OutcomeSchema, RequestSchema } from "../core/types.ts";

export const FORMAT = 2;

const id = v.string();

export const JournalEntrySchema = v.variant("op", [
  v.object({
    op: v.literal("asked"),
    request: RequestSchema,
    callId: v.optional(v.string()),
    /** In a journal that others may read: the name of the private file that holds the request's `context`. */
    shown: v.optional(v.string()),
  }),
  /** Only the first counts, unless a later one `changes` it before it is delivered. */
  v.object({
    op: v.literal("settled"),
    id,
    ...OutcomeSchema.entries,
    draft: DraftSchema,
    changes: v.optional(v.boolean()),
  }),
  /** The asker has the outcome. In Pi the proof is instead the call's result, or an `ask-anywhere-result` message. */
  v.object({ op: v.literal("delivered"), id }),
  /** Each replaces the one before, so a journal need keep only the last. */
  v.object({ op: v.literal("draft"), id, draft: DraftSchema }),
  /** Another call asks the same. */
  v.object({ op: v.literal("joined"), id, callId: v.string() }),
  /** The person took the answer back, or went back to before it. */
  v.object({ op: v.literal("reopened"), id }),
  /** The person confirmed what was assumed. */
  v.object({ op: v.literal("reviewed"), id }),
]);
export type JournalEntry = v.InferOutput<typeof JournalEntrySchema>;
type StoredEntry = JournalEntry & { v: typeof FORMAT };

export interface Journal {
  /** Throws if the entry is not stored, and leaves the journal fit for the next one. */
  append(entry: StoredEntry): void;
  /** What is stored, oldest first. The store checks it, and counts what is damaged. */
  read(): readonly unknown[];
}

export function requestIdOf(entry: JournalEntry): string {
  return entry.op === "asked" ? entry.request.id : entry.id;
}

// What crosses a link: lines of JSON. The far side greets, lists its requests, and then tells each change. The near side
// makes calls, and each gets one result. No message of the far side asks for anything.

import * as v from "valibot";
import {
  DraftSchema,
  Index,
  IntentSchema,
  OutcomeSchema,
  QueuedSchema,
  RequestSchema,
  SourceSchema,
  SubmittedSchema,
} from "../core/types.ts";

/** Both sides must have the same. It goes up when one side could not read what the other sends. */
export const LINK_FORMAT = 1;

/** What follows a link's command. */
export const FAR_ARGUMENTS = ["link", "--stdio"];

/** The first line, in every format. */
export const GreetingSchema = v.object({ askAnywhere: Index, version: v.string() });

const Id = v.pipe(v.string(), v.regex(/^[a-z0-9]{1,20}$/));
const Time = v.pipe(v.string(), v.isoTimestamp());

const StateSchema = v.object({
  type: v.literal("state"),
  id: Id,
  /** Only the first state of a request on a connection has it. */
  request: v.optional(v.object({ ...v.omit(RequestSchema, ["contextPath"]).entries, askedAt: Time })),
  draft: DraftSchema,
  /** Counts the changes of the draft on this connection. */
  revision: Index,
  outcome: v.optional(OutcomeSchema),
  queued: v.optional(QueuedSchema),
  source: v.omit(SourceSchema, ["machine"]),
  chat: v.string(),
  endedAt: v.optional(Time),
  isAwaited: v.boolean(),
});
export type FarState = v.InferOutput<typeof StateSchema>;

const ResultSchema = v.object({
  type: v.literal("result"),
  call: Index,
  /** Why it was not done. */
  error: v.optional(v.string()),
  /** Where the file of a `keep` is. */
  path: v.optional(v.pipe(v.string(), v.maxLength(4096))),
  submitted: v.optional(SubmittedSchema),
});
export type CallResult = Omit<v.InferOutput<typeof ResultSchema>, "type" | "call">;

export const FarMessageSchema = v.variant("type", [StateSchema, v.object({ type: v.literal("listed") }), ResultSchema]);
export type FarMessage = v.InferOutput<typeof FarMessageSchema>;

const CallSchema = v.variant("type", [
  /** Looks for askers that were killed. Its result shows that the link is alive. */
  v.object({ type: v.literal("refresh") }),
  /** Ignored unless the draft is still at `revision`. */
  v.object({ type: v.literal("edit"), id: Id, revision: Index, draft: DraftSchema }),
  /** `content` is a picture in base64, or a secret's value. */
  v.object({ type: v.literal("keep"), kind: v.picklist(["picture", "secret"]), content: v.string() }),
  v.object({
    type: v.literal("submit"),
    id: Id,
    intent: IntentSchema,
    via: v.string(),
    replacement: DraftSchema,
    changes: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal("takeBack"), id: Id }),
]);
export type LinkCall = v.InferOutput<typeof CallSchema>;

export const NearMessageSchema = v.intersect([v.object({ call: Index }), CallSchema]);

export function lineOf(message: object): string {
  return `${JSON.stringify(message)}\n`;
}

/** A copy of JSON data, with each string changed. `key` is the name of the field that holds it, or that holds its list. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => string, key = ""): Value {
  if (typeof value === "string") return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change, key)) as Value;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([name, each]) => [name, mapStrings(each, change, name)]);
  return Object.fromEntries(entries) as Value;
}

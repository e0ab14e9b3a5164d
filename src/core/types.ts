// The data that every layer shares. All of it is plain JSON. What crosses a process has a schema, which is its type too.
import * as v from "valibot";
import { MAX_OPTIONS, MAX_QUESTIONS } from "./limits.ts";

/** The call reader removes all control characters, so surfaces draw these texts as they are. */
export const CleanText = v.pipe(
  v.string(),
  v.check((text) => !/[^\P{Cc}\n\t]/u.test(text), "holds control characters"),
);
/** Surfaces give these one row. */
const CleanLine = v.pipe(CleanText, v.excludes("\n"), v.excludes("\t"));
export const Index = v.pipe(v.number(), v.integer(), v.minValue(0));

export const Time = v.pipe(v.string(), v.isoTimestamp());

const OptionSchema = v.object({
  label: CleanLine,
  description: v.optional(CleanText),
  preview: v.optional(CleanText),
});
export type Option = v.InferOutput<typeof OptionSchema>;

/** The model's own answer: options by position, or else a suggested text. */
const GuessSchema = v.object({ picks: v.array(Index), text: v.optional(CleanText), reason: v.optional(CleanText) });
export type Guess = v.InferOutput<typeof GuessSchema>;

/** What the person chose when they were last asked the same, in any session of the project. */
const EarlierSchema = v.object({
  selected: v.optional(v.array(v.string())),
  text: v.optional(v.string()),
  note: v.optional(v.string()),
  at: Time,
  pinned: v.optional(v.boolean()),
});
export type Earlier = v.InferOutput<typeof EarlierSchema>;

/** Whether these can be the question's picks. */
export function fitsPicks({ options, multiple }: Pick<Question, "options" | "multiple">, picks: number[]): boolean {
  return (
    picks.length <= (multiple ? options.length : 1) &&
    picks.every((pick) => pick < options.length) &&
    new Set(picks).size === picks.length
  );
}

const QuestionFields = v.object({
  question: CleanText,
  header: CleanLine,
  /** Markdown that goes wherever the question goes. */
  detail: v.optional(CleanText),
  /** Empty in a free-text question. */
  options: v.pipe(v.array(OptionSchema), v.maxLength(MAX_OPTIONS)),
  multiple: v.boolean(),
  required: v.boolean(),
  /** Whether an own answer is allowed. Always true in a free-text question. */
  freeform: v.boolean(),
  /** The answer goes into a private file, and the model gets its path. Such a question has no options and no guess. */
  secret: v.optional(v.boolean()),
  /** Show the note field before it is asked for. */
  noteOpen: v.optional(v.boolean()),
  placeholder: v.optional(CleanLine),
  guess: v.optional(GuessSchema),
  earlier: v.optional(EarlierSchema),
});
export type Question = v.InferOutput<typeof QuestionFields>;
const QuestionSchema = v.pipe(
  QuestionFields,
  v.check((question) => fitsPicks(question, question.guess?.picks ?? []), "guesses an option that it lacks"),
);

/** Lines of a document, counted in its source from 1. The document is an option's preview, or else the context. */
const PassageSchema = v.object({
  preview: v.optional(v.object({ q: Index, option: Index })),
  from: Index,
  to: Index,
});
export type Passage = v.InferOutput<typeof PassageSchema>;

const CommentSchema = v.object({
  ...PassageSchema.entries,
  text: v.string(),
  /** A text that is suggested for these lines. An empty one deletes them. */
  replace: v.optional(v.string()),
});
export type Comment = v.InferOutput<typeof CommentSchema>;

const AnswerDraftSchema = v.object({
  /** Null until the person touches the options, so that a guess is never taken for a choice. */
  picks: v.nullable(v.array(Index)),
  /** The own answer. */
  text: v.string(),
  /** A later pick, skip or Clear set the text aside. It is kept, and shown as not sent. */
  aside: v.boolean(),
  /** What narrows a long list. */
  search: v.string(),
  note: v.string(),
  /** Paths of attached pictures. */
  images: v.array(v.string()),
  /** The path of the file that holds a secret's value, or empty. The value is never in a draft. */
  secret: v.string(),
  state: v.picklist(["open", "confirmed", "skipped"]),
  /** Whether new sessions are to get the answer. Absent until the person says. */
  pinned: v.optional(v.boolean()),
  /** The focused row; null until the person moves it. */
  row: v.nullable(v.pipe(v.number(), v.integer())),
  /** The option whose tick was removed last, which Enter must not put back. */
  unticked: v.nullable(Index),
});
export type AnswerDraft = v.InferOutput<typeof AnswerDraftSchema>;

/** An entry that another surface had changed first. It is kept beside that value, and is not sent. */
const UnmergedSchema = v.variant("part", [
  v.object({
    part: v.literal("answer"),
    q: Index,
    ...v.pick(AnswerDraftSchema, ["picks", "text", "aside", "secret"]).entries,
    isSkipped: v.boolean(),
  }),
  /** Without `q`, the note on the whole request. */
  v.object({ part: v.literal("note"), q: v.optional(Index), text: v.string() }),
  v.object({ part: v.literal("askBack"), text: v.string() }),
  v.object({ part: v.literal("comment"), ...CommentSchema.entries }),
]);
export type Unmerged = v.InferOutput<typeof UnmergedSchema>;

/**
 * A draft's shape. `fitsForm` says whether it is one for a given form. `tab`, `field`, `comment` and each answer's `row`,
 * `search` and `unticked` are the cursor of the surface that edited last. Another starts there, and then keeps its own.
 */
export const DraftSchema = v.object({
  answers: v.array(AnswerDraftSchema),
  note: v.string(),
  askBack: v.string(),
  /** The person left the Ask back on purpose. It is kept, and shown as not sent. */
  askBackAside: v.boolean(),
  comments: v.array(CommentSchema),
  unmerged: v.optional(v.array(UnmergedSchema)),
  /** The focused question. One past the last is the review. */
  tab: Index,
  /** Where typing goes. `text`, `search` and `note` are the focused question's. */
  field: v.picklist(["rows", "text", "search", "note", "requestNote", "askBack", "comment"]),
  /** While `field` is `comment`: which of `comments` is being typed. */
  comment: Index,
});
export type Draft = v.InferOutput<typeof DraftSchema>;
export type FieldName = Draft["field"];

/** What a request has of an earlier one: entries that were filled in, or else that are `offered`. */
const BeforeSchema = v.object({
  /** `undelivered`: an answer to the same from another session, which never took it. */
  why: v.picklist(["entered", "undelivered"]),
  offered: v.optional(DraftSchema),
});
export type Before = v.InferOutput<typeof BeforeSchema>;

/** The request `id` showed an earlier version of the context, and the person left these comments on it. */
const LastRoundSchema = v.object({
  id: v.string(),
  /** That version. A journal leaves it out, and finds it in that request. */
  context: v.optional(CleanText),
  comments: v.array(CommentSchema),
});

/** `partial` is the finished answers that go along with a cancel. Where it is lacking, the cancel goes without them. */
const AnswerPartSchema = v.picklist([
  "pictures",
  "comments",
  "notes",
  "ownAnswer",
  "skip",
  "askBack",
  "agent",
  "partial",
]);
export type AnswerPart = v.InferOutput<typeof AnswerPartSchema>;

/** Parts of an answer that a client cannot carry: at all, or only beside this `option` of the first question. */
const LimitSchema = v.object({ lacks: v.array(AnswerPartSchema), option: v.optional(Index) });
export type Limit = v.InferOutput<typeof LimitSchema>;

/** Why the agent stopped: the model's last words, the start of the last prompt, and the git branch. */
const ReasonSchema = v.object({
  said: v.optional(CleanText),
  prompt: v.optional(CleanLine),
  branch: v.optional(CleanLine),
});
export type Reason = v.InferOutput<typeof ReasonSchema>;

/** What is put before the person. */
export const FormSchema = v.object({
  /** Absent in a question. */
  kind: v.optional(v.picklist(["reply", "approval", "notice"])),
  /** What waits for permission, drawn as it stands. */
  command: v.optional(CleanText),
  /** Where a notice can be answered. */
  where: v.optional(CleanLine),
  limits: v.optional(v.array(LimitSchema)),
  /** The inbox's copy of a request has it. The session's own and its journal do not. */
  reason: v.optional(ReasonSchema),
  title: v.optional(CleanLine),
  questions: v.pipe(v.array(QuestionSchema), v.minLength(1), v.maxLength(MAX_QUESTIONS)),
  context: v.optional(CleanText),
  /** The path of the file whose text `context` holds. */
  contextFile: v.optional(CleanText),
  /** That file's absolute path, at which a change on disk is looked for. */
  contextPath: v.optional(v.string()),
  lastRound: v.optional(LastRoundSchema),
  /** Why the file that `context` names is not shown. */
  contextError: v.optional(CleanText),
  /** What the model said to the Ask back that came before this form. */
  reply: v.optional(CleanText),
  before: v.optional(BeforeSchema),
  /** Its answers go into the project's record, so they can be pinned. */
  isRecorded: v.optional(v.boolean()),
  /** The subagent's request that a session has taken over as this one. */
  copyOf: v.optional(v.object({ id: v.string(), askedAt: v.string(), title: v.string() })),
  html: v.optional(CleanText),
  followCursor: v.optional(v.boolean()),
});
export type Form = v.InferOutput<typeof FormSchema>;

/** One question's part of a result. */
export const AnswerSchema = v.object({
  question: v.string(),
  selected: v.optional(v.array(v.string())),
  text: v.optional(v.string()),
  images: v.optional(v.array(v.string())),
  /** The path of the file that holds the value. */
  secret: v.optional(v.string()),
  assumed: v.optional(v.union([v.array(v.string()), v.string()])),
  prefilled: v.optional(v.literal(true)),
  skipped: v.optional(v.literal(true)),
  unanswered: v.optional(v.literal(true)),
  earlier: v.optional(EarlierSchema),
  note: v.optional(v.string()),
});
export type Answer = v.InferOutput<typeof AnswerSchema>;

/** Who opened a request, which decides where its outcome goes. */
const OriginSchema = v.variant("kind", [
  v.object({ kind: v.literal("tool") }),
  v.object({ kind: v.literal("prose") }),
  v.object({ kind: v.literal("sample") }),
  v.object({ kind: v.literal("revision"), of: v.string(), question: Index, was: AnswerSchema }),
]);
export type Origin = v.InferOutput<typeof OriginSchema>;

/** A form that was asked. It never changes. */
export const RequestSchema = v.object({
  ...FormSchema.entries,
  id: CleanText,
  askedAt: CleanText,
  origin: OriginSchema,
});
export type Request = v.InferOutput<typeof RequestSchema>;

export const OutcomeSchema = v.object({
  /** `handed`: the person answered in a message of their own, so no result follows. */
  status: v.picklist(["answered", "skipped", "cancelled", "clarify", "assumed", "withdrawn", "handed"]),
  /** The way it ended: the surface that answered, or else who or what withdrew it, assumed for it or took it over. */
  via: v.string(),
  /** The draft that was sent, where it is not the shared one. That one stays beside it, unsent. */
  replacement: v.optional(DraftSchema),
  /** The context's file no longer had the text that was shown. */
  contextChanged: v.optional(v.literal(true)),
});
export type Outcome = v.InferOutput<typeof OutcomeSchema>;

export const IntentSchema = v.picklist(["send", "clarify", "cancel"]);
export type Intent = v.InferOutput<typeof IntentSchema>;

/** What makes a queued outcome arrive. */
export const QueuedSchema = v.object({
  /** The person's next message to the agent, the agent's next call, or the return of a session that is missing. */
  until: v.optional(v.picklist(["message", "fetch", "found"])),
  /** The command that starts an asker that is not running. */
  resume: v.optional(v.string()),
});
export type Queued = v.InferOutput<typeof QueuedSchema>;

/** The context's file, once it differs from what was shown. It has no `text` if it can no longer be read. */
export const ChangedFileSchema = v.object({ text: v.optional(CleanText) });
export type ChangedFile = v.InferOutput<typeof ChangedFileSchema>;

/** What came of a submission. `sent`: the asker's journal has it, and the agent goes on without anyone doing more. */
export const SubmittedSchema = v.variant("state", [
  v.object({ state: v.literal("sent") }),
  v.object({ state: v.literal("queued"), ...QueuedSchema.entries }),
  /** `q` is the question to go to. */
  v.object({
    state: v.literal("refused"),
    message: v.string(),
    q: v.optional(Index),
    changedFile: v.optional(ChangedFileSchema),
  }),
]);
export type Submitted = v.InferOutput<typeof SubmittedSchema>;

/** Who asked, where that is another session. */
export const SourceSchema = v.object({
  /** "pi", "subagent", "script", or an MCP client's name. */
  agent: CleanText,
  cwd: CleanText,
  /** The session's or the subagent's name. */
  name: v.optional(CleanText),
  branch: v.optional(CleanText),
  /** The name of the link that it came over. */
  machine: v.optional(CleanText),
  running: v.boolean(),
  /** Its session cannot be found: it was moved or deleted, or its client has ended. */
  missing: v.optional(v.boolean()),
});
export type Source = v.InferOutput<typeof SourceSchema>;

/** A comment as the model reads it. */
export interface SentComment {
  /** "context", the file's path, or the label of the option whose preview it is. */
  on: string;
  /** The question of that option. */
  question?: string;
  lines: string;
  quote: string;
  text: string;
  replace?: string;
}

/** What the model is told. */
export interface Result {
  status: Exclude<Outcome["status"], "handed"> | "pending";
  id?: string;
  /** Set if an agent answered, and not the person. */
  by?: "agent";
  answers?: Answer[];
  partial?: Answer[];
  /** In a correction: what `answers` replaces. */
  was?: Answer[];
  /** Questions that could be shown nowhere, as text. */
  questions?: string[];
  note?: string;
  /** Where the person was when they asked back. */
  about?: { question: string; option?: string };
  comments?: SentComment[];
  /** Why the file that the context names was not shown. */
  contextError?: string;
  /** That file has changed on disk, and the answer and its comments are for the text that it had. */
  contextChanged?: true;
  /** Pictures that could not be attached, each with its cause. */
  imageErrors?: string[];
  next?: string;
}

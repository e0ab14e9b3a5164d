// The form for each kind of stop. A question's form comes from `readCall`.
import { attempt } from "../attempt.ts";
import { exceeds, MAX_CALL_BYTES } from "../limits.ts";
import { closingQuestion, endsByAsking, formForMessage, isReplyBox } from "../prose/index.ts";
import type { Settings } from "../settings.ts";
import { brief, clean, clip, literal } from "../text.ts";
import type { Form, Question } from "../types.ts";
import { WORDS } from "../words.ts";

/** The positions of an approval's options. */
export const [ALLOW, DENY] = [0, 1];
const CHOICE = { multiple: false, required: true, freeform: false } satisfies Partial<Question>;

export interface TurnFacts {
  /** The person asked back from elsewhere, and waits there for whatever the model says. */
  isAskedBack?: boolean;
  /** The turn left a question open. That already says that the agent waits, and its last words often repeat it. */
  hasAsked?: boolean;
}

/** Whether the inbox lists a turn that ended with this message. */
export function listsTurn(stops: Settings["stops"], message: string, facts: TurnFacts = {}): boolean {
  if (stops === "off") return false;
  return facts.isAskedBack || (!facts.hasAsked && (stops === "all" || endsByAsking(message)));
}

/** A turn that has ended, with its whole last message. `messageOf` gives the text of the answer. */
export function replyForm(message: string): Form {
  const form = formForMessage(message);
  const asked = endsByAsking(message) && closingQuestion(message);
  const words = isReplyBox(form) && { question: asked ? brief(asked, 300) : brief(message, 100) };
  const questions = form.questions.map((each, _, all) => ({ ...each, ...words, required: all.length === 1 }));
  return { ...form, kind: "reply", questions };
}

export interface ApprovalFacts {
  /** The client's name for what asks, such as "Bash". */
  tool: string;
  /** Exactly what would be run or changed. */
  command: string;
  /** What the model or the client says of it. */
  description?: string;
  /** False if the client cannot pass on the reason for a denial. */
  takesReason?: boolean;
}

/** A permission prompt. `verdictOf` reads the answer. Throws if the command is too long to be shown whole. */
export function approvalForm({ tool, command, description = "", takesReason = true }: ApprovalFacts): Form {
  if (exceeds(command, MAX_CALL_BYTES)) throw new Error("The command is too long to be shown whole.");
  const lines = command.trimEnd().split("\n").length;
  const question = `Allow ${brief(tool, 60)}${lines > 1 ? ` (${lines} lines)` : ""}?`;
  const options = [
    { label: WORDS.allow },
    { label: WORDS.deny, ...(takesReason && { description: "A note goes along as the reason." }) },
  ];
  return {
    kind: "approval",
    questions: [{ ...CHOICE, question, header: "Approval", options, noteOpen: takesReason }],
    command: literal(command),
    context: clip(clean(description).trim(), 2000) || undefined,
    limits: [
      { lacks: ["pictures", "comments", "askBack"] },
      { lacks: ["notes"], option: takesReason ? ALLOW : undefined },
    ],
  };
}

interface NoticeFacts {
  /** What the agent waits for, in a line. */
  what: string;
  /** Where the person can answer, to follow "Answer in", such as "Claude Code's terminal". */
  where: string;
  /** Markdown to read. */
  context?: string;
  /** A command that waits for permission. */
  command?: string;
}

/** A wait that cannot be answered from here. It can only be dismissed, which its agent does not hear of. */
export function noticeForm({ what, where, context = "", command }: NoticeFacts): Form {
  const question = { ...CHOICE, question: brief(what, 500) || "An agent is waiting", header: "Notice" };
  return {
    kind: "notice",
    questions: [{ ...question, options: [{ label: WORDS.dismiss }] }],
    where: brief(where, 200),
    command: command && literal(clip(command, MAX_CALL_BYTES / 4)),
    context: clean(clip(context, MAX_CALL_BYTES / 4)).trim() || undefined,
    limits: [{ lacks: ["pictures", "comments", "notes", "askBack"] }],
  };
}

/** A permission prompt: an approval if it `isAnswerable` from the inbox and can be shown whole, and else a notice. */
export function permissionForm(facts: ApprovalFacts, where: string, isAnswerable: boolean): Form {
  const { tool, command, description } = facts;
  const approval = isAnswerable ? attempt(() => approvalForm(facts)) : undefined;
  return approval ?? noticeForm({ what: `Allow ${tool}?`, where, command, context: description });
}

import { BLANK_ANSWER, emptyDraft } from "../../core/draft.ts";
import { MAX_ANSWER_BYTES } from "../../core/limits.ts";
import { entryOf, entryText } from "../../core/receipt.ts";
import { brief, plural } from "../../core/text.ts";
import type { AnswerDraft, Question } from "../../core/types.ts";
import { BadAnswer, readWrittenAnswer } from "../../core/written.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { tooLate } from "../../inbox/reply.ts";
import { unsentLines } from "../../inbox/words.ts";
import { discardSecret, expireSecrets, keepSecret } from "../../secrets/files.ts";
import type { RequestState } from "../../store/requests.ts";
import { type Context, print, UsageError, warn } from "./command.ts";
import { findRequest, report, VIA } from "./request.ts";
import { readStdin } from "./stdin.ts";

const FROM_STDIN = "-";
const SECRET_WAYS = `Write ${FROM_STDIN} in its place and pipe the value in, or run ask-anywhere in a terminal.`;

/** Undefined for a secret that is to come from stdin. */
function readArgument(question: Question, written: string): AnswerDraft | undefined {
  const name = `“${brief(question.question, 80)}”`;
  if (question.secret && written === FROM_STDIN && !process.stdin.isTTY) return undefined;
  if (question.secret && written !== "")
    throw new Error(`${name} asks for a secret, which is never taken from the command line. ${SECRET_WAYS}`);
  try {
    return readWrittenAnswer(question, written);
  } catch (error) {
    throw error instanceof BadAnswer ? new Error(`${name}: ${error.message}.`) : error;
  }
}

function readArguments({ request: { questions } }: RequestState, written: string[]): (AnswerDraft | undefined)[] {
  if (written.length !== questions.length) {
    const given = `${plural(written.length, "answer")} ${written.length === 1 ? "was" : "were"} given`;
    throw new Error(
      `It has ${plural(questions.length, "question")}, and ${given}. Give one argument for each, in quotes if it has spaces; "" skips.`,
    );
  }
  const answers = questions.map((question, q) => readArgument(question, written[q] as string));
  if (answers.filter((answer) => !answer).length > 1)
    throw new Error("Only one secret can come from stdin. Run ask-anywhere in a terminal to enter several.");
  return answers;
}

export async function run({ args, data }: Context): Promise<void> {
  // An answer may begin with a hyphen, so nothing here is read as an option.
  const [id, ...written] = args.includes("--") ? args.toSpliced(args.indexOf("--"), 1) : args;
  if (id !== undefined && written.length === 0) throw new UsageError("The answer is missing.");
  void expireSecrets(data);
  const inbox = new Inbox({ data, warn });
  const item = findRequest(inbox, id);
  if (item.outcome) return report(tooLate(item), item);
  const { request, draft } = item;
  const given = readArguments(item, written);
  const secret = given.includes(undefined) ? await keepSecret(data, await readStdin("secret", MAX_ANSWER_BYTES)) : "";
  const answers = given.map((answer): AnswerDraft => answer ?? { ...BLANK_ANSWER, secret, state: "confirmed" });
  const replacement = { ...emptyDraft(request), answers, comments: draft.comments };
  const submitted = await inbox.submit(request.id, { intent: "send", via: VIA, replacement });
  if (submitted.state === "refused") await discardSecret(data, secret);
  report(submitted, inbox.get(request.id));
  for (const [q, question] of request.questions.entries())
    print(`${brief(question.question, 80)} → ${entryText(question, entryOf(question, answers[q] as AnswerDraft))}`);
  if (draft.comments.length > 0) warn(`${plural(draft.comments.length, "comment")} from the draft went with it.`);
  const outcome = { status: "answered", via: VIA, replacement } as const;
  for (const line of unsentLines({ request, draft, outcome })) warn(line);
}

import { BLANK_ANSWER, emptyDraft } from "../../core/draft.ts";
import { MAX_ANSWER_BYTES } from "../../core/limits.ts";
import { entryOf, entryText } from "../../core/receipt.ts";
import { ALLOW, DENY } from "../../core/stops/forms.ts";
import { whereText } from "../../core/stops/limits.ts";
import { brief, plural } from "../../core/text.ts";
import type { AnswerDraft, Question } from "../../core/types.ts";
import { BadAnswer, readWrittenAnswer } from "../../core/written.ts";
import { tooLate } from "../../inbox/reply.ts";
import { unsentLines } from "../../inbox/words.ts";
import { discardSecret, expireSecrets, keepSecret } from "../../secrets/files.ts";
import type { RequestState, Requests } from "../../store/requests.ts";
import { type Context, print, refuseAgent, splitAtDashes, UsageError, warn } from "./command.ts";
import { openInbox, report, VIA, withRequest } from "./request.ts";
import { diskText } from "./show.ts";
import { readStdin } from "./stdin.ts";

const FROM_STDIN = "-";
const AS_AGENT = "--as-agent";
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

/** "allow", or "deny" and then a reason. Nothing else counts, so no stray word or number allows a command. */
function readVerdict(written: string[]): AnswerDraft {
  const [, allow, deny, note = ""] =
    /^(?:(allow(?: once)?)|(deny))(?:[:,\s]+(.*))?$/is.exec(written.join(" ").trim()) ?? [];
  if (!allow && !deny)
    throw new Error('Write allow, or deny and then any reason, as in: deny "use the staging database".');
  return { ...BLANK_ANSWER, picks: [allow ? ALLOW : DENY], note, state: "confirmed" };
}

function readArguments({ request }: RequestState, written: string[]): (AnswerDraft | undefined)[] {
  const { kind, questions } = request;
  if (kind === "notice") throw new Error(whereText(request));
  if (kind === "approval") return [readVerdict(written)];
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

/** An answer may begin with a hyphen, so after the id nothing but --as-agent is read as a flag. */
function readCommand(args: string[]): { id?: string; written: string[]; asAgent: boolean } {
  const [before, after] = splitAtDashes(args);
  const [id, ...written] = [...before.filter((arg) => arg !== AS_AGENT), ...after];
  if (id?.startsWith("-")) throw new UsageError(`Unknown option "${id}".`);
  if (id !== undefined && written.length === 0) throw new UsageError("The answer is missing.");
  return { id, written, asAgent: before.includes(AS_AGENT) };
}

export async function run(context: Context): Promise<void> {
  const { data } = context;
  const { id, written, asAgent } = readCommand(context.args);
  if (!asAgent) refuseAgent(`The person answers this. If they told you to answer for them, add ${AS_AGENT}.`);
  void expireSecrets(data);
  const inbox = openInbox(context);
  await withRequest(inbox, id, (item) => answer(inbox, item, { data, written, asAgent }));
}

async function answer(
  inbox: Requests,
  item: RequestState,
  { data, written, asAgent }: { data: string; written: string[]; asAgent: boolean },
): Promise<void> {
  const via = asAgent ? "agent" : VIA;
  // An agent changes only its own answer.
  const changes = item.queued !== undefined && (!asAgent || item.outcome?.via === via);
  if (item.outcome && !changes) return report(tooLate(item));
  const { request, draft } = item;
  const given = readArguments(item, written);
  const secret = given.includes(undefined) ? await keepSecret(data, await readStdin("secret", MAX_ANSWER_BYTES)) : "";
  const answers = given.map((answer): AnswerDraft => answer ?? { ...BLANK_ANSWER, secret, state: "confirmed" });
  const replacement = { ...emptyDraft(request), answers, comments: asAgent ? [] : draft.comments };
  const submitted = await inbox.submit(request.id, { intent: "send", via, replacement, changes });
  if (submitted.state === "refused") await discardSecret(data, secret);
  if (submitted.state === "refused" && submitted.changedFile?.text)
    print(diskText(request, submitted.changedFile.text));
  report(submitted);
  for (const [q, question] of request.questions.entries())
    print(`${brief(question.question, 80)} → ${entryText(question, entryOf(question, answers[q] as AnswerDraft))}`);
  if (replacement.comments.length > 0) warn(`${plural(draft.comments.length, "comment")} from the draft went with it.`);
  const outcome = { status: "answered", via, replacement } as const;
  for (const line of unsentLines({ request, draft, outcome })) warn(line);
}

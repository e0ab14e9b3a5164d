// Codex's two question tools in our terms: `request_user_input`, which blocks, and `request_user_input_async`.
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import type { Draft } from "../../core/types.ts";
import { type RequestState, resultFor } from "../../store/requests.ts";
import { draftFrom, type NativeQuestion, nativeAnswers } from "../shared/native.ts";

/** Strict, since a field that we do not know may change what is asked. A secret stays in Codex's own dialog. */
const BlockingSchema = v.strictObject({
  id: v.string(),
  header: v.string(),
  question: v.string(),
  isOther: v.boolean(),
  isSecret: v.literal(false),
  options: v.nullable(v.array(v.strictObject({ label: v.string(), description: v.string() }))),
});
export const ResponseSchema = v.object({ answers: v.record(v.string(), v.object({ answers: v.array(v.string()) })) });
type Response = v.InferOutput<typeof ResponseSchema>;
type Blocking = NativeQuestion & { id: string };

/** How Codex's own dialog marks a note, and names the choice of none of the options. */
const [NOTE, NONE] = ["user_note: ", "None of the above"];

/** Throws if the questions are not as we know them. */
export function readBlocking(questions: unknown): Blocking[] {
  return v
    .parse(v.array(BlockingSchema), questions)
    .map(({ options, isOther, ...rest }) => ({ ...rest, options: options ?? [], freeform: isOther }));
}

export function responseFor(asked: Blocking[], item: RequestState): Response {
  const { status, next = "" } = resultFor(item);
  const given = status === "cancelled" ? asked.map(() => ({ words: [], note: next })) : nativeAnswers(asked, item);
  const answers = given.map(({ words, note }, q) => [
    asked[q]?.id,
    { answers: note ? [...words, NOTE + note] : words },
  ]);
  return { answers: Object.fromEntries(answers) };
}

export function draftOfResponse(asked: Blocking[], { answers }: Response): Draft {
  const given = asked.map(({ id, options }) => {
    const all = answers[id]?.answers ?? [];
    const note = all.find((word) => word.startsWith(NOTE))?.slice(NOTE.length);
    const words = all.filter((word) => !word.startsWith(NOTE));
    const isOwn = words.every((word) => word === NONE && !options.some(({ label }) => label === word));
    return note && isOwn ? { words: [note] } : { words, note };
  });
  return draftFrom(asked, given);
}

const AsyncSchema = v.strictObject({ title: v.string(), options: v.nullish(v.array(v.string()), []) });
const RepliesSchema = v.array(v.object({ answer: v.string(), questionItemId: v.string() }));
const TAG = "send_user_message_question_reply";

/** `id` is how a reply names the question. */
export type AsyncQuestion = NativeQuestion & { id: string };

/** Throws if the questions are not as we know them. */
export function readAsync(callId: string, questions: unknown): AsyncQuestion[] {
  return v.parse(v.array(AsyncSchema), questions).map(({ title, options }, index) => ({
    id: JSON.stringify(["request_user_input_async", callId, index]),
    question: title,
    options: options.map((label) => ({ label })),
  }));
}

/** The user message that answers the questions, as Codex's own picker writes it. */
export function replyText(asked: AsyncQuestion[], item: RequestState): string {
  const replies = nativeAnswers(asked, item).map(({ words, note }, q) => ({
    answer: [words.join(", ") || "(skipped)", note && `Note: ${note}`].filter(Boolean).join("\n"),
    question: asked[q]?.question,
    questionItemId: asked[q]?.id,
  }));
  return `<${TAG}>\n${JSON.stringify(replies)}\n</${TAG}>`;
}

/** The answers in such a message, by their questions' ids. Undefined for any other message. */
export function repliesIn(text: string): Map<string, string> | undefined {
  const [, json = ""] = new RegExp(`^<${TAG}>(.*)</${TAG}>$`, "s").exec(text.trim()) ?? [];
  const replies = attempt(() => v.parse(RepliesSchema, JSON.parse(json)));
  return replies && new Map(replies.map(({ questionItemId, answer }) => [questionItemId, answer]));
}

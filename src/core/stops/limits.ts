// What a request's client cannot carry.
import { picturePaths } from "../picture-paths.ts";
import { type Receipt, requestPictures } from "../receipt.ts";
import type { AnswerPart, Form, Intent } from "../types.ts";
import { WORDS } from "../words.ts";

/** A part that stops the sending where it is lacking. */
type NeededPart = Exclude<AnswerPart, "partial">;

const ADVICE: Record<NeededPart, [what: string, cure: string]> = {
  pictures: ["a picture", "Remove it, or give its file's name without the path"],
  comments: ["comments", "Remove them"],
  notes: ["a note", "Remove it"],
  ownAnswer: ["an own answer", "Choose an option"],
  skip: ["a skipped question", "Answer it"],
  askBack: [`an ${WORDS.askBack}`, "Answer instead"],
  agent: ["an agent's answer", "Leave it to the person"],
};

/** Whether no answer to the form can have this part, so that a surface need not offer it. */
export function lacks({ limits = [] }: Form, part: AnswerPart): boolean {
  return limits.some((limit) => limit.option === undefined && limit.lacks.includes(part));
}

/** Where to go for a notice. Undefined for any other kind. */
export function whereText({ where }: Form): string | undefined {
  return where && `This cannot be answered from here. Answer in ${where}.`;
}

/** The parts that would be sent, each with its question if it has one. */
function partsOf({ questions }: Form, receipt: Receipt, intent: Intent, via?: string): [NeededPart, number?][] {
  const { entries, note, comments, askBack } = receipt;
  const ofRequest: [NeededPart, unknown][] = [
    ["askBack", intent === "clarify"],
    ["comments", comments.length],
    ["pictures", requestPictures({ ...receipt, askBack: intent === "clarify" ? askBack : "" }).length],
    ["notes", note],
    ["agent", via === "agent"],
  ];
  const ofEntries = entries.flatMap((entry, q): [NeededPart, unknown, number][] => [
    ["pictures", entry.images.length + picturePaths(entry.text, entry.note).length, q],
    ["notes", entry.note, q],
    ["ownAnswer", entry.text && questions[q]?.options.length, q],
    ["skip", entry.kind === "skipped", q],
  ]);
  return [...ofRequest, ...ofEntries].flatMap(([part, isThere, q]): [NeededPart, number?][] =>
    isThere ? [[part, q]] : [],
  );
}

/** The label of a first answer that can have this part. */
function optionFor({ questions, limits = [] }: Form, part: AnswerPart): string | undefined {
  const isLimited = (option: number): boolean =>
    limits.some((limit) => (limit.option ?? option) === option && limit.lacks.includes(part));
  return questions[0]?.options.find((_, option) => !isLimited(option))?.label;
}

/** Why the client could not carry what would be sent, and the question to go to. */
export function uncarried(
  form: Form,
  receipt: Receipt,
  intent: Intent,
  via?: string,
): { message: string; q?: number } | undefined {
  for (const { lacks, option } of form.limits ?? []) {
    if (option !== undefined && (intent !== "send" || !receipt.entries[0]?.picks.includes(option))) continue;
    const [part, q] = partsOf(form, receipt, intent, via).find(([each]) => lacks.includes(each)) ?? [];
    if (!part) continue;
    const [what, cure] = ADVICE[part];
    const beside = option === undefined ? "here" : `beside “${form.questions[0]?.options[option]?.label}”`;
    const other = option === undefined ? undefined : optionFor(form, part);
    const advice = other ? `Choose “${other}”, or ${cure.toLowerCase()}` : cure;
    return { q, message: `Nothing was sent, because this agent cannot take ${what} ${beside}. ${advice}.` };
  }
  return undefined;
}

// The difference between two drafts. Texts are patched by splices, so a large paste is journalled only once.
import { isPicks, isRow } from "./draft.ts";
import { isIndex, isObject, isStrings } from "./json.ts";
import type { Draft, Form, Question } from "./types.ts";

/** New values by field: "tab", or "2.picks" for the third question. A text's is [start, removed, inserted]. */
export type Patch = Record<string, unknown>;
type Splice = [number, number, string];

const TEXTS = new Set(["text", "note", "askBack"]);
const STRIDE = 1024;

function splice(before: string, after: string): Splice {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start + STRIDE <= most && before.slice(start, start + STRIDE) === after.slice(start, start + STRIDE))
    start += STRIDE;
  while (start < most && before[start] === after[start]) start++;
  let kept = 0;
  const tail = (text: string): string => text.slice(text.length - kept - STRIDE, text.length - kept);
  while (kept + STRIDE <= most - start && tail(before) === tail(after)) kept += STRIDE;
  while (kept < most - start && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept++;
  return [start, before.length - start - kept, after.slice(start, after.length - kept)];
}

export function diffDrafts(before: Draft, after: Draft): Patch {
  const patch: Patch = {};
  const compare = (prefix: string, old: object = {}, current: object = {}): void => {
    for (const [key, value] of Object.entries(current)) {
      const was = (old as Patch)[key];
      if (key === "answers" || was === value) continue;
      if (TEXTS.has(key)) patch[prefix + key] = splice(was as string, value);
      else if (JSON.stringify(was) !== JSON.stringify(value)) patch[prefix + key] = value;
    }
  };
  compare("", before, after);
  after.answers.forEach((answer, index) => {
    if (answer !== before.answers[index]) compare(`${index}.`, before.answers[index], answer);
  });
  return patch;
}

function isSplice(value: unknown): value is Splice {
  return (
    Array.isArray(value) && isIndex(value[0], Infinity) && isIndex(value[1], Infinity) && typeof value[2] === "string"
  );
}

function fitsAnswer(question: Question, key: string, value: unknown): boolean {
  if (key === "picks") return value === null || isPicks(question, value);
  if (key === "row") return value === null || isRow(question, value);
  if (key === "images") return isStrings(value);
  if (key === "state") return value === "open" || value === "confirmed" || value === "skipped";
  return (key === "text" || key === "note") && isSplice(value);
}

function withField<Target extends object>(target: Target, key: string, value: unknown): Target {
  if (!TEXTS.has(key)) return { ...target, [key]: value };
  const [start, removed, inserted] = value as Splice;
  const text = (target as Patch)[key] as string;
  return { ...target, [key]: text.slice(0, start) + inserted + text.slice(start + removed) };
}

/** The patched draft, or undefined if the patch is not one for this form. */
export function applyPatch(form: Form, draft: Draft, patch: unknown): Draft | undefined {
  if (!isObject(patch)) return undefined;
  let next = draft;
  for (const [path, value] of Object.entries(patch)) {
    const [head = "", key] = path.split(".");
    if (key === undefined) {
      const isText = head === "note" || head === "askBack";
      if (!(isText ? isSplice(value) : head === "tab" && isIndex(value, form.questions.length + 1))) return undefined;
      next = withField(next, head, value);
      continue;
    }
    const question = form.questions[Number(head)];
    const answer = next.answers[Number(head)];
    if (!question || !answer || !fitsAnswer(question, key, value)) return undefined;
    next = { ...next, answers: next.answers.with(Number(head), withField(answer, key, value)) };
  }
  return next;
}

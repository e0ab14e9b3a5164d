// The difference between two drafts. Texts are patched by splices, so a large paste is written only once.
import { safeParse } from "valibot";
import { fitsForm } from "./draft.ts";
import { isIndex, isObject } from "./json.ts";
import { type Draft, DraftSchema, type Form } from "./types.ts";

/** New values by field: "tab", or "2.picks" for the third question. A text's is [start, removed, inserted]. */
type Patch = Record<string, unknown>;
type Splice = [number, number, string];

/** A field has one spelling, so a patch changes it once at most. */
const PATH = /^(?:(0|[1-9]\d*)\.)?(\w+)$/;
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

function withField<Target extends object>(target: Target | undefined, key: string, value: unknown): Target | undefined {
  if (!target || key === "answers" || !Object.hasOwn(target, key)) return undefined;
  if (!TEXTS.has(key)) return { ...target, [key]: value };
  if (!isSplice(value)) return undefined;
  const [start, removed, inserted] = value;
  const text = (target as Patch)[key] as string;
  return { ...target, [key]: text.slice(0, start) + inserted + text.slice(start + removed) };
}

/** A draft from another process, if it is one for this form. */
export function parseDraft(form: Form, value: unknown): Draft | undefined {
  const parsed = safeParse(DraftSchema, value, { abortEarly: true });
  return parsed.success && fitsForm(form, parsed.output) ? parsed.output : undefined;
}

/** The patched draft, or undefined if the patch is not one for this form. */
export function applyPatch(form: Form, draft: Draft, patch: unknown): Draft | undefined {
  if (!isObject(patch)) return undefined;
  let next: Draft | undefined = draft;
  for (const [path, value] of Object.entries(patch)) {
    const [, q, key = ""] = PATH.exec(path) ?? [];
    if (q === undefined) next = withField(next, key, value);
    else {
      const answer: Draft["answers"][number] | undefined = withField(next.answers[Number(q)], key, value);
      next = answer && { ...next, answers: next.answers.with(Number(q), answer) };
    }
    if (!next) return undefined;
  }
  return parseDraft(form, next);
}

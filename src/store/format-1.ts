// Reads journal entries of format 1. Its rules are frozen here, so that an old answer keeps the meaning it was sent with.
import * as v from "valibot";
import { BLANK_ANSWER, emptyDraft } from "../core/draft.ts";
import { plainText } from "../core/inline.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { type AnswerDraft, type Draft, type Form, Index, type Question, RequestSchema } from "../core/types.ts";

const OldAnswerSchema = v.strictObject({
  picks: v.nullable(v.array(Index)),
  /** The own answer, or the search of a long list. */
  text: v.string(),
  note: v.string(),
  images: v.array(v.string()),
  state: v.picklist(["open", "confirmed", "skipped"]),
  row: v.nullable(v.pipe(v.number(), v.integer())),
});
type OldAnswer = v.InferOutput<typeof OldAnswerSchema>;

const OldDraftSchema = v.strictObject({
  answers: v.array(OldAnswerSchema),
  note: v.string(),
  askBack: v.string(),
  tab: Index,
});
type OldDraft = v.InferOutput<typeof OldDraftSchema>;

const SpliceSchema = v.tuple([Index, Index, v.string()]);
const TEXTS = new Set(["text", "note", "askBack"]);
const LONGEST_UNSEARCHED_LIST = 9;
const LONGEST_SEARCH = 200;

function emptyOldDraft({ questions }: Form): OldDraft {
  const blank = (): OldAnswer => ({ picks: null, text: "", note: "", images: [], state: "open", row: null });
  return { answers: questions.map(blank), note: "", askBack: "", tab: 0 };
}

/** A patch has new values by field, such as "tab" or "2.picks". A text's is [start, removed, inserted]. */
function patched(draft: OldDraft, patch: unknown): OldDraft | undefined {
  if (!isObject(patch)) return undefined;
  const next = { ...draft, answers: draft.answers.map((answer) => ({ ...answer })) };
  for (const [path, value] of Object.entries(patch)) {
    const [head = "", inner] = path.split(".");
    const [target, key]: [JsonObject | undefined, string] = inner ? [next.answers[Number(head)], inner] : [next, head];
    if (!target || key === "answers" || !Object.hasOwn(target, key)) return undefined;
    if (!TEXTS.has(key)) target[key] = value;
    else if (!v.is(SpliceSchema, value)) return undefined;
    else {
      const [text, [start, removed, inserted]] = [String(target[key]), value];
      target[key] = text.slice(0, start) + inserted + text.slice(start + removed);
    }
  }
  return v.is(OldDraftSchema, next) ? next : undefined;
}

/** A text was a search if no own answer was allowed, or if the focused option's label held it. */
function isSearch({ options, freeform }: Question, { text, row }: OldAnswer): boolean {
  if (options.length <= LONGEST_UNSEARCHED_LIST || text.length > LONGEST_SEARCH || !text.trim()) return false;
  const label = plainText(options[row ?? -1]?.label ?? "");
  return !freeform || label.toLowerCase().includes(text.trim().toLowerCase());
}

function upgradeAnswer(question: Question, old: OldAnswer, isSettled: boolean): AnswerDraft {
  const { multiple, freeform, guess } = question;
  const [text, search] = isSearch(question, old) ? ["", old.text] : [old.text, ""];
  const isSkipped = old.state === "skipped";
  const aside = text !== "" && (isSkipped || !freeform || (!multiple && Boolean(old.picks?.length)));
  const answer = { ...BLANK_ANSWER, ...old, text, search, aside };
  if (!isSettled) return answer;
  if (isSkipped) return { ...answer, images: [] };
  // A picture displaced the guess, unless that was ticked.
  const lostGuess = guess && old.picks === null && old.images.length > 0 && !(multiple && guess.picks.length > 0);
  return lostGuess ? { ...answer, picks: [] } : answer;
}

function upgradeDraft(form: Form, { answers, ...rest }: OldDraft, status?: unknown): Draft {
  return {
    ...emptyDraft(form),
    ...rest,
    answers: form.questions.map((question, q) => upgradeAnswer(question, answers[q] as OldAnswer, Boolean(status))),
    askBackAside: rest.askBack !== "" && status !== "clarify",
  };
}

/** Takes a journal's entries in order: patches splice the old text, so each request's old draft is kept beside it. */
export class Format1 {
  readonly #requests = new Map<unknown, { form: Form; draft: OldDraft }>();

  /** The entry in today's format, still to be checked. Undefined if it is damaged. */
  upgrade(entry: JsonObject): JsonObject | undefined {
    if (entry.op === "asked" && v.is(RequestSchema, entry.request))
      this.#requests.set(entry.request.id, { form: entry.request, draft: emptyOldDraft(entry.request) });
    if (entry.op !== "draft" && entry.op !== "settled") return entry;
    const known = this.#requests.get(entry.id);
    if (!known) return undefined;
    const { form } = known;
    if (entry.op === "draft") {
      const draft = patched(known.draft, entry.set);
      if (draft) known.draft = draft;
      return draft && { ...entry, draft: upgradeDraft(form, draft) };
    }
    const settled = { ...entry, draft: upgradeDraft(form, known.draft, entry.status) };
    if (entry.replacement === undefined) return settled;
    const replacement = patched(emptyOldDraft(form), entry.replacement);
    return replacement && { ...settled, replacement: upgradeDraft(form, replacement, entry.status) };
  }
}

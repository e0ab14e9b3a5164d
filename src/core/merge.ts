// The one rule for a draft that two places edited. Texts are never spliced, and a cursor is never merged.
import { emptyDraft } from "./draft.ts";
import { isEqual } from "./json.ts";
import { isOwnWords, receiptOf } from "./receipt.ts";
import { searchAsText } from "./reduce/travel.ts";
import type { AnswerDraft, Comment, Draft, Form, Question, Unmerged } from "./types.ts";
import { answerEntry, passageKey } from "./unmerged.ts";

interface Sides<Value> {
  /** What `mine` was edited from. Any further ones are values of my own that `theirs` may still hold. */
  bases: Value[];
  mine: Value;
  /** The stored value. */
  theirs: Value;
}

type Keep = (entry: Unmerged) => void;

function part<Whole, Part>({ bases, mine, theirs }: Sides<Whole>, of: (whole: Whole) => Part): Sides<Part> {
  return { bases: bases.map(of), mine: of(mine), theirs: of(theirs) };
}

/** Whether `mine` stands. Where both sides changed, and differently, it does not, and `onConflict` gets it. */
function isMine<Value>({ bases, mine, theirs }: Sides<Value>, onConflict?: (mine: Value) => void): boolean {
  if ([mine, ...bases].some((each) => isEqual(each, theirs))) return true;
  if (!isEqual(mine, bases[0])) onConflict?.(mine);
  return false;
}

function mergeValues<Value>(sides: Sides<Value>, onConflict?: (mine: Value) => void): Value {
  return isMine(sides, onConflict) ? sides.mine : sides.theirs;
}

function mergeFields<Whole extends object>(sides: Sides<Whole>): Whole {
  const keys = Object.keys({ ...sides.mine, ...sides.theirs }) as (keyof Whole)[];
  return Object.fromEntries(keys.map((key) => [key, mergeValues(part(sides, (whole) => whole[key]))])) as Whole;
}

function mergeSets<Item>(sides: Sides<Item[]>): Item[] {
  const has = (list: Item[], item: Item): boolean =>
    typeof item === "object" ? list.some((each) => isEqual(each, item)) : list.includes(item);
  const all = [...sides.mine, ...sides.theirs.filter((item) => !has(sides.mine, item))];
  return all.filter((item) => mergeValues(part(sides, (list) => has(list, item))));
}

/** A pick, an own answer, a secret and a skip displace each other, so they merge as one value. Ticks go one by one. */
function mergeChoices(question: Question, q: number, sides: Sides<AnswerDraft>, keep: Keep): Partial<AnswerDraft> {
  const choices = part(sides, (answer) => answerEntry(q, answer));
  if (!question.multiple || choices.mine.isSkipped || choices.theirs.isSkipped) {
    const { picks, text, aside, secret, state } = isMine(choices, keep) ? sides.mine : sides.theirs;
    return { picks, text, aside, secret, ...(!isEqual(choices.mine, choices.theirs) && { state }) };
  }
  let picks = mergeValues(part(sides, ({ picks }) => picks));
  const ticks = part(sides, ({ picks }) => picks ?? question.guess?.picks ?? []);
  if (sides.mine.picks && sides.theirs.picks && !isEqual(ticks.mine, ticks.theirs))
    picks = mergeSets(ticks).sort((a, b) => a - b);
  const texts = part(sides, ({ text, aside }) => ({ text, aside }));
  return { picks, ...mergeValues(texts, (mine) => keep({ ...choices.mine, ...mine, picks })) };
}

function mergeAnswers(question: Question, q: number, given: Sides<AnswerDraft>, keep: Keep): AnswerDraft {
  // A search that stands as the person's own words is an entry. Any other is a part of the cursor.
  const sides = part(given, (answer) => (isOwnWords(question, answer) ? searchAsText(answer) : answer));
  const { row, search, unticked } = sides.mine;
  const merged = {
    ...mergeFields(sides),
    ...mergeChoices(question, q, sides, keep),
    note: mergeValues(
      part(sides, ({ note }) => note),
      (text) => keep({ part: "note", q, text }),
    ),
    images: mergeSets(part(sides, ({ images }) => images)),
    ...{ row, search, unticked },
  };
  return isEqual(merged, sides.mine) ? given.mine : merged;
}

/** A passage has one comment. The one with my cursor in it stays open, if only as a blank one. */
function mergeComments(form: Form, sides: Sides<Draft>, keep: Keep): Pick<Draft, "comments" | "comment"> {
  const { comments: own, comment: index, field } = sides.mine;
  const typed = field === "comment" ? own[index] : undefined;
  const written = part(sides, (draft) => new Map(receiptOf(form, draft).comments.map((at) => [passageKey(at), at])));
  const passages = new Map([...own, ...written.theirs.values()].map((at) => [passageKey(at), at]));
  const comments = [...passages].flatMap(([key, { preview, from, to }]): Comment[] => {
    const blank = { ...(preview && { preview }), from, to, text: "" };
    const merged = mergeValues(
      part(written, (all) => all.get(key)),
      (mine) => keep({ part: "comment", ...(mine ?? blank) }),
    );
    if (merged || !typed || key !== passageKey(typed)) return merged ? [merged] : [];
    return [written.mine.has(key) ? blank : typed];
  });
  const comment = typed ? comments.findIndex((each) => passageKey(each) === passageKey(typed)) : index;
  return { comments: isEqual(comments, own) ? own : comments, comment };
}

/**
 * `theirs` with what `mine` changed since `bases[0]`, and with `mine`'s cursor. A change to an entry that `theirs` has
 * changed too goes to `unmerged` instead. Returns `mine` itself, and its answers, where they come out the same.
 */
export function mergeDrafts(form: Form, bases: Draft[], mine: Draft, theirs: Draft): Draft {
  if (theirs === mine || theirs === bases[0]) return mine;
  const sides = { bases, mine, theirs };
  const unmerged = mergeSets(part(sides, (draft) => draft.unmerged ?? []));
  const keep: Keep = (entry) => unmerged.some((each) => isEqual(each, entry)) || unmerged.push(entry);
  const answersTo = (q: number): Sides<AnswerDraft> => part(sides, ({ answers }) => answers[q] as AnswerDraft);
  const textOf = (key: "note" | "askBack"): string =>
    mergeValues(
      part(sides, (draft) => draft[key]),
      (text) => keep({ part: key, text }),
    );
  const merged: Draft = {
    ...mergeFields(sides),
    answers: form.questions.map((question, q) => mergeAnswers(question, q, answersTo(q), keep)),
    note: textOf("note"),
    askBack: textOf("askBack"),
    ...mergeComments(form, sides, keep),
    unmerged: unmerged.length > 0 ? unmerged : undefined,
    tab: mine.tab,
    field: mine.field,
  };
  return isEqual(merged, mine) ? mine : merged;
}

/** What was entered, wherever the cursor is and in whatever order it came. */
export function withoutCursor(form: Form, draft: Draft): Draft {
  const empty = emptyDraft(form);
  const { answers, comments, ...rest } = mergeDrafts(form, [empty], empty, draft);
  return {
    ...rest,
    answers: answers.map((answer) => ({ ...answer, images: [...answer.images].sort() })),
    comments: [...comments].sort((a, b) => (passageKey(a) < passageKey(b) ? -1 : 1)),
  };
}

export function hasSameEntries(form: Form, a: Draft, b: Draft): boolean {
  return a === b || isEqual(withoutCursor(form, a), withoutCursor(form, b));
}

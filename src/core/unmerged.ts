// Entries that lost a merge: how surfaces name them, and how the person takes one after all.
import { commentText } from "./document/comments.ts";
import { BLANK_ANSWER, withAnswer } from "./draft.ts";
import { isEqual } from "./json.ts";
import { entryOf, entryText } from "./receipt.ts";
import type { AnswerDraft, Draft, Form, Passage, Question, Unmerged } from "./types.ts";
import { WORDS } from "./words.ts";

export function passageKey({ preview, from, to }: Passage): string {
  return [preview?.q, preview?.option, from, to].join();
}

export function answerEntry(q: number, answer: AnswerDraft): Extract<Unmerged, { part: "answer" }> {
  const { picks, text, aside, secret, state } = answer;
  return { part: "answer", q, picks, text, aside, secret, isSkipped: state === "skipped" };
}

function answerOf({ picks, text, aside, secret, isSkipped }: ReturnType<typeof answerEntry>): Partial<AnswerDraft> {
  return { picks, text, aside, secret, state: isSkipped ? "skipped" : "open" };
}

/** The draft with the entry in its place, and the entry that stood there. */
function swapped(draft: Draft, entry: Unmerged): [Draft, Unmerged] {
  if (entry.part === "comment") {
    const { part, ...comment } = entry;
    const { preview, from, to } = entry;
    const at = draft.comments.findIndex((each) => passageKey(each) === passageKey(entry));
    const comments = at < 0 ? [...draft.comments, comment] : draft.comments.with(at, comment);
    return [
      { ...draft, comments },
      { part, ...(draft.comments[at] ?? { preview, from, to, text: "" }) },
    ];
  }
  if (entry.part === "askBack" || entry.q === undefined) {
    const key = entry.part === "askBack" ? "askBack" : "note";
    return [
      { ...draft, [key]: entry.text },
      { ...entry, text: draft[key] },
    ];
  }
  const answer = draft.answers[entry.q] as AnswerDraft;
  if (entry.part === "note") return [withAnswer(draft, entry.q, { note: entry.text }), { ...entry, text: answer.note }];
  return [withAnswer(draft, entry.q, { ...answerOf(entry), search: "", row: null }), answerEntry(entry.q, answer)];
}

/** Takes the entry in the place of the value that won, which is then the one kept beside. Or discards it. */
export function resolveUnmerged(draft: Draft, index: number, isTaken: boolean): Draft {
  const { unmerged = [] } = draft;
  const entry = unmerged[index];
  if (!entry) return draft;
  if (!isTaken) return { ...draft, unmerged: unmerged.toSpliced(index, 1) };
  const [taken, displaced] = swapped(draft, entry);
  return { ...taken, unmerged: unmerged.with(index, displaced) };
}

function inWords({ questions }: Form, entry: Unmerged): [label: string, text: string] {
  if (entry.part === "comment") return [`Line ${entry.from}`, commentText(entry)];
  if (entry.part === "askBack") return [WORDS.askBack, entry.text];
  if (entry.q === undefined) return [WORDS.requestNote, entry.text];
  const question = questions[entry.q] as Question;
  // A colon follows it.
  const name = question.header.replace(/\s*[?？؟:：]$/, "");
  if (entry.part === "note") return [`${name}, note`, entry.text];
  const sends = entryOf(question, { ...BLANK_ANSWER, ...answerOf(entry) });
  const chosen = sends.picks.length > 0 || sends.kind === "skipped";
  const said = [sends.secret && "another secret", chosen && entryText(question, { ...sends, text: "" }), entry.text];
  return [name, said.filter(Boolean).join(" + ")];
}

/** The entries to show as not sent. One that the draft has come to agree with is left out. */
export function unmergedTexts(form: Form, draft: Draft): { index: number; label: string; text: string }[] {
  return (draft.unmerged ?? []).flatMap((entry, index) => {
    const [label, text] = inWords(form, entry);
    const isAgreed =
      isEqual(inWords(form, swapped(draft, entry)[1]), [label, text]) && !("secret" in entry && entry.secret);
    return isAgreed ? [] : [{ index, label, text: text.trim() ? text : "(left empty)" }];
  });
}

export function withUnmerged(form: Form, draft: Draft): Draft {
  return unmergedTexts(form, draft).reduce((each, { index }) => resolveUnmerged(each, index, true), draft);
}

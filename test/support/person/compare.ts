// Holds a result against what a person read on the screen before sending it.
import { expect } from "vitest";

const flat = (text = "") => text.replace(/\s+/g, " ").trim();

/** A text, cut where the screen cut it. */
const asFarAs = (shown, text) => (shown.endsWith("…") ? `${flat(text).slice(0, flat(shown).length - 1)}…` : flat(text));

/** An answer as a screen words it. */
function inWords({ selected, text, skipped, prefilled }) {
  const guess = prefilled ? " (guess)" : "";
  const parts = [skipped && "skipped", selected && selected.join(", ") + guess, text && `“${flat(text)}”`];
  return parts.filter(Boolean).join(" + ") + (selected ? "" : guess);
}

/** Submit sends the answers as they stand, and so does the panel's Enter as its border words them. */
export function expectAsShown(answer, { sends, marks = [], own, note }) {
  const { selected = [], prefilled, text } = answer;
  if (sends !== undefined) expect(inWords(answer), "what it said it would send").toBe(flat(sends));
  const marked = marks.filter(([, isMarked]) => isMarked).map(([label]) => label);
  const listed = selected.filter((label) => marks.some(([each]) => each === label));
  // A single choice's guess is labelled, and not picked.
  if (!(prefilled && marked.length === 0)) expect(listed.toSorted(), "the marked options").toEqual(marked.toSorted());
  if (flat(own?.text) && !own.isUnsent)
    expect(flat(text), "the own answer").toContain(flat(own.text).replace(/…$/, ""));
  expect(asFarAs(note, answer.note), "the note").toBe(flat(note));
}

/** In the page, Enter on a lone question's row first takes that row, and a guess that it takes becomes a choice. */
export function expectAsFocused(answer, shown) {
  const { focus, marks, own, sends = "" } = shown;
  const hasTicks = /^\w/.test(sends) && !/^(skipped|nothing yet)/.test(sends);
  if (focus.isSkip) expect(answer.skipped).toBe(true);
  else if (focus.option && !focus.isBox) expect(inWords(answer)).toBe(focus.option);
  else if (focus.option && !hasTicks && answer.selected) expect(answer.selected).toEqual([focus.option]);
  else if (focus.isOwn && own.isUnsent) expect(flat(answer.text)).toContain(flat(own.text));
  else if (focus.isOwn && !flat(own.text) && marks.length === 0 && !answer.text) expect(answer.skipped).toBe(true);
  else if (focus.isOwn && sends === "skipped") expect(answer.text).toBe("ledger");
  else expectAsShown({ ...answer, prefilled: undefined }, { ...shown, sends: shown.sends?.replace(" (guess)", "") });
  expect(flat(answer.note), "the note").toBe(flat(shown.note));
}

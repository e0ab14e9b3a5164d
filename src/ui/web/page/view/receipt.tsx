// What a question would send now.
import type { JSX } from "preact";
import { entryText, type ReceiptEntry } from "../../../../core/receipt.ts";
import type { Question } from "../../../../core/types.ts";
import { WORDS } from "../../../../core/words.ts";
import { directionOf } from "./direction.ts";

/** Enough for every tick of a long list. */
export const WHOLE = 200_000;
/** From this length on the line may scroll, so the keyboard must reach it. */
const LONG = 100;

export function ReceiptLine({
  q,
  question,
  entry,
}: {
  q: number;
  question: Question;
  entry: ReceiptEntry;
}): JSX.Element {
  const text = entryText(question, entry, entry.picks.length > 1 ? WHOLE : undefined);
  return (
    <p class={`receipt scrolls ${entry.kind}`} tabIndex={text.length > LONG ? 0 : undefined}>
      <output aria-label={`Question ${q + 1} sends`}>
        <span class="lead">{WORDS.sends}: </span>
        <strong dir={directionOf(text)}>{text}</strong>
      </output>
      {entry.note && <span class="aside"> + note</span>}
    </p>
  );
}

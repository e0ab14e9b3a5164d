// The Submit tab's list of what is about to be sent.
import { visibleWidth } from "@earendil-works/pi-tui";
import { plainText } from "../../../core/inline.ts";
import { entryText, type ReceiptEntry } from "../../../core/receipt.ts";
import { brief } from "../../../core/text.ts";
import type { Question } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import { Document } from "../markdown/document.ts";
import { pad, wrap } from "./lines.ts";
import { Pane } from "./pane.ts";
import type { Scene } from "./scene.ts";
import { ENTRY_COLORS } from "./sends.ts";

/** A longer answer is read in its own tab. */
const LONGEST = 600;

function answerLines({ theme }: Scene, question: Question, entry: ReceiptEntry): string {
  return [
    theme.fg(ENTRY_COLORS[entry.kind], entryText(question, entry, LONGEST)),
    entry.note && theme.fg("muted", `${WORDS.note}: ${brief(entry.note, LONGEST)}`),
    entry.unsent && theme.fg("dim", `(${WORDS.notSent}) ${brief(entry.unsent, 80)}`),
  ]
    .filter(Boolean)
    .join("\n");
}

export function reviewPane(scene: Scene): Pane {
  const { theme, form, receipt, width, memory } = scene;
  const asked = form.questions.map(({ question }) => plainText(brief(question, width)));
  const fits = asked.every((text) => visibleWidth(text) <= width * 0.55);
  const headers = fits ? asked : form.questions.map(({ header }) => plainText(header));
  const column = Math.min(Math.max(...headers.map(visibleWidth)), fits ? width : Math.floor(width / 3)) + 2;
  const parts = receipt.entries.map((entry, q) => (): string[] => {
    return wrap(answerLines(scene, form.questions[q] as Question, entry), width - column).map(
      (line, index) => pad(index === 0 ? theme.fg("muted", pad(headers[q] ?? "", column - 2)) : "", column) + line,
    );
  });
  const document = new Document(parts);
  document.measure(Infinity);
  return new Pane(document, memory.position("review"));
}

// The panel's bottom border, which says what would be sent now and how much is answered.
import { visibleWidth } from "@earendil-works/pi-tui";
import { entryText, progressText, type ReceiptEntry } from "../../../core/receipt.ts";
import { plural } from "../../../core/text.ts";
import { WORDS } from "../../../core/words.ts";
import type { Color } from "../look.ts";
import { cut, rule } from "./lines.ts";
import type { PanelLine, Scene } from "./scene.ts";

export const ENTRY_COLORS: Record<ReceiptEntry["kind"], Color> = {
  given: "text",
  guess: "warning",
  skipped: "dim",
  gap: "dim",
};

function sent({ theme, focus, field, sends }: Scene): string {
  const entry = focus && sends.entries[focus.q];
  const isAskingBack = field === "askBack";
  // An Ask back takes along only what the person gave.
  const isShown = focus && entry && (!isAskingBack || entry.kind === "given");
  return [
    isAskingBack && theme.fg("text", WORDS.askBack),
    isShown && theme.fg(ENTRY_COLORS[entry.kind], entryText(focus.question, entry)),
    (entry?.note || sends.note) && theme.fg("text", WORDS.note.toLowerCase()),
    sends.comments.length > 0 && theme.fg("text", plural(sends.comments.length, "comment")),
  ]
    .filter(Boolean)
    .join(theme.fg("muted", " + "));
}

export function sendsBorder(scene: Scene, width: number): PanelLine {
  const { theme, form, focus, field, receipt } = scene;
  const label = focus || field === "askBack" ? `${WORDS.sends}: ` : "Also sends: ";
  const said = form.kind === "notice" ? "" : sent(scene);
  const progress = form.questions.length > 1 && width >= 50 ? ` ${theme.fg("muted", progressText(receipt))} ` : "";
  const room = width - visibleWidth(progress) - 7;
  const left = said && ` ${cut(room > 20 ? theme.fg("muted", label) + said : said, room)} `;
  const between = width - 4 - visibleWidth(left) - visibleWidth(progress);
  return { text: rule(theme, 2) + left + rule(theme, between) + progress + rule(theme, 2) };
}

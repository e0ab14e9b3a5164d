// The panel's top border, which carries the tabs.
import { visibleWidth } from "@earendil-works/pi-tui";
import { givenHeader } from "../../../core/call/header.ts";
import { plainText } from "../../../core/inline.ts";
import type { ReceiptEntry } from "../../../core/receipt.ts";
import type { Action } from "../../../core/reduce/step.ts";
import { clip } from "../../../core/text.ts";
import { WORDS } from "../../../core/words.ts";
import type { Color, Theme } from "../look.ts";
import { cut, rule } from "./lines.ts";
import type { PanelLine, Scene, Zone } from "./scene.ts";

interface Tab {
  label: string;
  mark?: string;
  click?: Action;
}

/** As many tabs around the active one as fit, then `aside` if there is room for it. */
function tabStrip(theme: Theme, tabs: Tab[], active: number, width: number, aside = ""): PanelLine {
  const cells = tabs.map(({ label, mark }, index) => {
    const text = cut(label, Math.max(3, width - 10));
    if (index !== active) return ` ${mark ? `${mark} ` : ""}${theme.fg("muted", text)} `;
    const cell = ` ${mark ? `${mark} ` : ""}${theme.bold(theme.fg("accent", text))} `;
    return tabs.length > 1 ? theme.bg("selectedBg", cell) : cell;
  });
  const span = (from: number, to: number): number =>
    cells.slice(from, to).reduce((sum, cell) => sum + visibleWidth(cell), 0);
  let [first, end] = [active, active + 1];
  for (let grew = true; grew; ) {
    const size = end - first;
    if (end < cells.length && span(first, end + 1) <= width - 4) end++;
    if (first > 0 && span(first - 1, end) <= width - 4) first--;
    grew = end - first > size;
  }
  const zones = tabs.slice(first, end).map(({ click }, index): Zone => {
    const from = 2 + span(first, first + index);
    return { from, to: 2 + span(first, first + index + 1), click };
  });
  const before = first > 0 ? rule(theme, 1) + theme.fg("muted", "‹") : rule(theme, 2);
  const strip = before + cells.slice(first, end).join("") + (end < cells.length ? theme.fg("muted", "›") : "");
  const room = width - visibleWidth(strip);
  const tail =
    aside && room >= Math.min(16, visibleWidth(aside) + 6)
      ? ` ${theme.fg("muted", cut(aside, room - 6))} ${rule(theme, 2)}`
      : "";
  return { text: strip + rule(theme, room - visibleWidth(tail)) + tail, zones };
}

const MARKS: Record<ReceiptEntry["kind"], [Color, string]> = {
  given: ["success", "✓"],
  skipped: ["dim", "–"],
  guess: ["dim", "○"],
  gap: ["dim", "○"],
};

export function questionTabs(scene: Scene, width: number): PanelLine {
  const { theme, form, draft, receipt, focus } = scene;
  const header = (q: number): string => plainText(form.questions[q]?.header ?? "");
  const aside = [focus?.question.required && !form.kind && "required", form.title].filter(Boolean).join(" · ");
  if (form.questions.length === 1) {
    // A derived header would only repeat the question below it.
    return tabStrip(theme, form.questions.some(givenHeader) ? [{ label: header(0) }] : [], 0, width, aside);
  }
  const tabs = receipt.entries.map(
    ({ kind }, q): Tab => ({
      label: clip(header(q), q === draft.tab ? 60 : 20),
      mark: theme.fg(...MARKS[kind]),
      click: { type: "goto", q },
    }),
  );
  tabs.push({ label: WORDS.submit, click: { type: "goto", q: tabs.length } });
  return tabStrip(theme, tabs, draft.tab, width, aside);
}

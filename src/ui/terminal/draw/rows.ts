// The rows around the options: the search above them, and the own answer and Skip below.
import { CURSOR_MARKER, visibleWidth } from "@earendil-works/pi-tui";
import type { Focus } from "../../../core/focus.ts";
import { isOwnWords, withSearch } from "../../../core/receipt.ts";
import { isHiddenBySearch } from "../../../core/reduce/finish.ts";
import { OWN_ROW, SKIP_ROW } from "../../../core/rows.ts";
import { isSearchable } from "../../../core/search.ts";
import { brief, clean, plural } from "../../../core/text.ts";
import { WORDS } from "../../../core/words.ts";
import { wrap } from "./lines.ts";
import { gutter } from "./options.ts";
import { plainLines, type Scene } from "./scene.ts";
import { type ElasticRow, fixed, NOTHING, textRow } from "./text-row.ts";

export function searchRow(scene: Scene, focus: Focus, width: number): ElasticRow {
  const { question, answer, row } = focus;
  if (!isSearchable(question)) return NOTHING;
  const { theme, field } = scene;
  const hasNowhereElse = row === OWN_ROW ? !question.freeform : isHiddenBySearch(focus);
  const label = theme.fg(field === "search" ? "accent" : "muted", width < 24 ? "/" : `${WORDS.search}: `);
  return textRow(scene, {
    field: "search",
    prefix: (hasNowhereElse ? theme.fg("accent", "→ ") : "  ") + label,
    text: answer.search,
    placeholder: theme.fg("dim", "type to narrow the list"),
    width,
    click: { type: "open", field: "search" },
  });
}

function ownPlaceholder({ theme }: Scene, { question, row }: Focus): string {
  const { guess, placeholder, options } = question;
  if (guess?.text) {
    const reason = guess.reason ? `, ${theme.italic(brief(guess.reason, 300))}` : "";
    return `${theme.fg("muted", brief(guess.text, 300))}  ${theme.fg("success", WORDS.recommended + reason)}`;
  }
  if (placeholder && options.length === 0) return theme.fg("dim", placeholder);
  const label = theme.fg(row === OWN_ROW && options.length > 0 ? "accent" : "muted", WORDS.own);
  return placeholder ? label + theme.fg("dim", `: ${placeholder}`) : label;
}

function secretRow(scene: Scene, focus: Focus, width: number): ElasticRow {
  const { theme, field, secret } = scene;
  const prefix = gutter(scene, focus, { focused: focus.row === OWN_ROW });
  const room = Math.max(2, width - visibleWidth(prefix));
  const { length } = [...secret.value];
  const cursor = field === "text" ? `${CURSOR_MARKER}\x1b[7m \x1b[27m` : "";
  const count = theme.fg("dim", ` ${plural(length, "character")}`);
  const masked = "•".repeat(Math.max(1, Math.min(length, room - visibleWidth(count) - 1))) + cursor + count;
  const blank = focus.answer.secret ? WORDS.secretSaved : (focus.question.placeholder ?? "Type or paste it");
  const typed = secret.isRevealed ? wrap(clean(secret.value.slice(-1000)) + cursor, room).slice(-3) : [masked];
  const lines = [
    ...(length > 0 ? typed : [cursor + theme.fg("dim", blank)]),
    ...wrap(theme.fg("success", WORDS.secret), room),
  ];
  const prefixed = lines.map((line, index) => (index === 0 ? prefix : "  ") + line);
  return fixed(plainLines(prefixed, { from: 0, to: width, click: { type: "choose", row: OWN_ROW } }));
}

export function ownRow(scene: Scene, focus: Focus, width: number): ElasticRow {
  const { question, answer, entry, row } = focus;
  if (!question.freeform) return NOTHING;
  if (question.secret) return secretRow(scene, focus, width);
  return textRow(scene, {
    field: "text",
    prefix: gutter(scene, focus, { focused: row === OWN_ROW, ticked: entry.kind === "given" && entry.text !== "" }),
    text: isOwnWords(question, answer) ? withSearch(answer) : answer.text,
    placeholder: ownPlaceholder(scene, focus),
    width,
    click: { type: "choose", row: OWN_ROW },
    isUnsent: entry.unsent !== "",
  });
}

export function skipRow(scene: Scene, focus: Focus, width: number): ElasticRow {
  const { theme } = scene;
  const { question, entry, row } = focus;
  if (question.required) return NOTHING;
  const text =
    gutter(scene, focus, { focused: row === SKIP_ROW }) +
    theme.fg(row === SKIP_ROW ? "accent" : "muted", WORDS.skip) +
    (entry.kind === "skipped" ? theme.fg("success", " ✓") : "");
  return fixed(plainLines([text], { from: 0, to: width, click: { type: "choose", row: SKIP_ROW } }));
}

// The key hints under the panel, the most useful first.
import { type Keybinding, visibleWidth } from "@earendil-works/pi-tui";
import { OWN_ROW, SKIP_ROW } from "../../../core/rows.ts";
import { KEYS } from "../keys.ts";
import { type Focus, focusOf } from "../view.ts";
import type { Scene } from "./scene.ts";

type Hint = [keys: string, does: string] | false;

function enterDoes({ form }: Scene, { question, answer, row }: Focus): string {
  const isBlank = row === OWN_ROW && !answer.text.trim() && !question.guess?.text && answer.images.length === 0;
  if (row === SKIP_ROW || (isBlank && question.options.length === 0 && !question.required)) return "skip";
  if (isBlank && question.options.length > 0 && !question.multiple) return "type";
  if (form.questions.length === 1) return "send";
  return row >= 0 && !question.multiple ? "pick" : "next";
}

function hintsFor(scene: Scene, overflows: boolean, sections: number): Hint[] {
  const { bindings, view, form, queue } = scene;
  const key = (id: Keybinding): string => (bindings.getKeys(id)[0] ?? "").replace(/^escape$/, "esc");
  const focus = focusOf(scene);
  const [back, submit] = [key("tui.select.cancel"), key("tui.input.submit")];
  const editing: Hint[] = [
    [key("tui.input.newLine"), "newline"],
    [key("app.editor.external"), "editor"],
  ];
  if (view.mode === "reading") {
    return [
      [key("app.tools.expand"), "back"],
      ["↑↓", "scroll"],
      sections > 1 && [key("tui.input.tab"), "switch"],
      ["space", "page"],
    ];
  }
  if (view.mode === "note") return [[submit, "done"], ...editing];
  if (view.mode === "askBack") return [[submit, "ask"], [back, "back"], ...editing];
  const isTyping = view.mode === "text";
  const hasOptions = Boolean(focus?.question.options.length);
  const isMultiple = Boolean(focus?.question.multiple && focus.row >= 0);
  return [
    [isTyping ? submit : key("tui.select.confirm"), focus ? enterDoes(scene, focus) : "send"],
    isMultiple && ["space", "tick"],
    focus?.row === OWN_ROW &&
      !focus.answer.text &&
      Boolean(focus.question.guess?.text) && [key("tui.editor.cursorLineEnd"), "edit"],
    [back, isTyping && hasOptions ? "back" : "later"],
    overflows && [key("app.tools.expand"), "expand"],
    form.questions.length > 1 && [key("tui.input.tab"), "switch"],
    queue.others > 0 && [queue.shortcut, "next request"],
    overflows && ["shift+↑↓", "scroll"],
    [KEYS.note, "note"],
    [KEYS.askBack, "ask back"],
    [KEYS.cancel, "cancel"],
    !scene.window && [KEYS.window, "window"],
    isMultiple && !isTyping && [KEYS.tickAll, "all"],
    ...(isTyping ? editing : []),
  ];
}

/** Up to two lines of whole hints. */
export function hintLines(scene: Scene, overflows: boolean, sections = 0): string[] {
  const { theme, width } = scene;
  const lines: string[][] = [[], []];
  const used = [0, 0];
  let line = 0;
  for (const hint of hintsFor(scene, overflows, sections)) {
    if (!hint || hint[0] === "") continue;
    const size = visibleWidth(hint.join(" ")) + 2;
    if (used[line] && (used[line] ?? 0) + size > width + 2) line++;
    used[line] = (used[line] ?? 0) + size;
    lines[line]?.push(`${theme.fg("dim", hint[0])} ${theme.fg("muted", hint[1])}`);
  }
  return lines.map((hints) => hints.join("  ")).filter(Boolean);
}

// The key hints under the panel, the most useful first.

import type { Keybinding } from "@earendil-works/pi-tui";
import { offerOf } from "../../../core/before.ts";
import { canPin, isPinned } from "../../../core/earlier.ts";
import type { Focus } from "../../../core/focus.ts";
import { isOwnWords } from "../../../core/receipt.ts";
import { isHiddenBySearch } from "../../../core/reduce/finish.ts";
import { OWN_ROW, SKIP_ROW } from "../../../core/rows.ts";
import { lacks } from "../../../core/stops/limits.ts";
import { unmergedTexts } from "../../../core/unmerged.ts";
import { WORDS } from "../../../core/words.ts";
import { keyOf } from "../look.ts";
import { CANCEL_KEY } from "../own-keys.ts";
import { drawHints, type Hint } from "./lines.ts";
import type { Scene } from "./scene.ts";

function enterDoes({ form, receipt }: Scene, { q, question, answer, row }: Focus): string {
  if (form.kind === "notice") return WORDS.dismiss.toLowerCase();
  const { text, unsent, secret, images } = receipt.entries[q] ?? {};
  const isBlank = row === OWN_ROW && !(text || unsent || secret || images?.length || question.guess?.text);
  if (row === SKIP_ROW || (isBlank && question.options.length === 0 && !question.required)) return "skip";
  if (row === OWN_ROW && answer.search.trim() && !isOwnWords(question, answer)) return "type";
  if (isBlank && question.options.length > 0 && !question.multiple) return "type";
  if (question.multiple && row >= 0 && answer.search.trim()) return "tick";
  if (form.questions.length === 1) return "send";
  return row >= 0 && !question.multiple ? "pick" : "next";
}

function hintsFor(scene: Scene, overflows: boolean): (Hint | false)[] {
  const { bindings, keys, form, focus, field } = scene;
  const key = (id: Keybinding): string => keyOf(bindings, id);
  const [back, submit] = [key("tui.select.cancel"), key("tui.input.submit")];
  const editing: (Hint | false)[] = [
    [key("tui.input.newLine"), "newline"],
    [key("app.editor.external"), "editor"],
  ];
  if (field === "note" || field === "requestNote") return [[submit, "done"], ...editing];
  if (field === "askBack") return [[submit, "ask"], [back, "back"], ...editing];
  const isTyping = field !== "rows";
  const isMultiple = Boolean(focus?.question.multiple && focus.row >= 0);
  const isOnOwn = focus?.row === OWN_ROW;
  const hasMoreToRead = Boolean(overflows || form.context || focus?.question.options[focus.row]?.preview);
  const gainsFromRoom = hasMoreToRead || Boolean(form.html) || form.questions.length > 1;
  const first: (Hint | false)[] = [
    !(focus && isHiddenBySearch(focus)) && [
      isTyping ? submit : key("tui.select.confirm"),
      focus ? enterDoes(scene, focus) : "send",
    ],
    (offerOf(form, scene.draft) !== undefined || unmergedTexts(form, scene.draft).length > 0) && [
      keys.takeOffer,
      WORDS.takeOffer.toLowerCase(),
    ],
    isMultiple && !focus?.answer.search && ["space", "tick"],
    isOnOwn && !focus.answer.text && Boolean(focus.question.guess?.text) && [key("tui.editor.cursorLineEnd"), "edit"],
    isOnOwn && scene.secret.value !== "" && [keys.reveal, scene.secret.isRevealed ? "hide" : "reveal"],
    [back, isTyping && focus?.question.options.length ? "back" : WORDS.later.toLowerCase()],
    hasMoreToRead && [keys.reader, "read"],
    form.questions.length > 1 && [key("tui.input.tab"), "switch"],
    !lacks(form, "notes") && [keys.note, WORDS.note.toLowerCase()],
  ];
  // An own answer is typed without the panel growing by a line of hints.
  if (field === "text" && scene.editor && focus?.question.options.length) return [...first, ...editing];
  return [
    ...first,
    !lacks(form, "askBack") && [keys.askBack, WORDS.askBack.toLowerCase()],
    form.kind !== "notice" && [CANCEL_KEY, (form.kind ? WORDS.dismiss : WORDS.cancel).toLowerCase()],
    scene.others > 0 && [keys.next, "next request"],
    overflows && ["shift+↑↓", "scroll"],
    gainsFromRoom && scene.canOpenWindow && !scene.window && [keys.window, "window"],
    isMultiple && (!isTyping || field === "search") && [keys.tickAll, "all"],
    focus !== undefined &&
      canPin(form, focus.question) && [keys.pin, isPinned(focus.question, focus.answer) ? "unpin" : "pin"],
    ...(field === "text" && scene.editor ? editing : []),
  ];
}

/** Up to two lines of whole hints. */
export function hintLines(scene: Scene, overflows: boolean): string[] {
  return drawHints(scene.theme, hintsFor(scene, overflows), scene.width).slice(0, 2);
}

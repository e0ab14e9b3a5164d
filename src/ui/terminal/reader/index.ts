// The reader: the context or a preview at full height, with a line cursor, a search and comments.
// It dispatches only `comment`, `input`, `uncomment` and, inside a comment, `escape`. So no key in it can send.

import {
  decodeKittyPrintable,
  type Keybinding,
  type KeyId,
  matchesKey,
  type TuiMouseEvent,
  type TuiMouseEventResult,
  visibleWidth,
} from "@earendil-works/pi-tui";
import type { Answering } from "../../../core/answering.ts";
import {
  commentsOn,
  isSameDocument,
  linesLabel,
  type Numbered,
  overlaps,
  passageOf,
  typedComment,
} from "../../../core/document/comments.ts";
import type { Action } from "../../../core/reduce/step.ts";
import { errorText, plural } from "../../../core/text.ts";
import { cut, type Hint } from "../draw/lines.ts";
import type { FieldEditor } from "../field.ts";
import type { Bindings, Look } from "../look.ts";
import { keyOf } from "../look.ts";
import type { OwnKeys } from "../own-keys.ts";
import { drawHeader, drawHints } from "./chrome.ts";
import { Search } from "./search.ts";
import { type Section, sectionsOf } from "./sections.ts";
import { Sheet } from "./sheet.ts";
import { drawView, gutterWidth, type ViewLine } from "./view.ts";

interface ReaderHost {
  look: Look;
  bindings: Bindings;
  /** The panel's own keys. The one for a note comments here. */
  keys(): Pick<OwnKeys, "note" | "window" | "reader">;
  state(): Pick<Answering, "form" | "draft" | "asShown">;
  dispatch(action: Action): unknown;
  newField(): FieldEditor;
  /** Resolves to the edited text. */
  editExternally(text: string): Promise<string>;
  /** Absent where there can be no window. */
  window?: { isOpen(): boolean; open(): void };
  close(): void;
  requestRender(): void;
}

export class Reader {
  readonly #host: ReaderHost;
  readonly #sheets = new Map<string, Sheet>();
  #sectionKey?: string;
  #search?: Search;
  /** The field of the comment that is being typed, and that comment's passage. */
  #editor?: { passage: string; field: FieldEditor };
  /** Shown in place of the hints, until the next key. */
  #message?: string;
  /** The comment that one more press removes. */
  #removing?: number;
  /** What was last drawn. */
  #frame: { lines: ViewLine[]; tabEnds: number[]; width: number; page: number } = {
    lines: [],
    tabEnds: [],
    width: 80,
    page: 10,
  };

  constructor(host: ReaderHost) {
    this.#host = host;
  }

  /** Starts on the text that is most likely wanted. Each text is where the person left it. */
  open(): void {
    this.#show(undefined);
  }

  invalidate(): void {
    for (const sheet of this.#sheets.values()) sheet.forgetRows();
  }

  /** At most `height` lines, borders and hints included. */
  render(width: number, height: number): string[] {
    const { theme } = this.#host.look;
    const { sections, section, sheet, comments, typed } = this.#now(width);
    const chrome = height >= 6 ? 3 : height >= 4 ? 2 : Number(height > 1 && !typed);
    const page = Math.max(1, height - chrome);
    const body = drawView({ theme, sheet, width, height: page, comments, typed, query: this.#search?.query ?? "" });
    const status = [
      comments.length > 0 && plural(comments.length, "comment"),
      sheet.selection.from > 0 && `${linesLabel(sheet.selection)} of ${sheet.length}`,
    ];
    const names = sections.map(({ name }) => name);
    const header = drawHeader(theme, names, sections.indexOf(section), status.filter(Boolean).join(" · "), width);
    const lines: ViewLine[] = [
      ...(chrome > 1 ? [header] : []),
      ...body,
      ...(chrome > 0 ? [{ text: ` ${this.#footer(width - 2, sections.length)}` }] : []),
      ...(chrome > 2 ? [{ text: theme.fg("border", "─".repeat(width)) }] : []),
    ];
    this.#frame = { lines, tabEnds: chrome > 1 ? header.ends : [], width, page };
    return lines.map(({ text }) => cut(text, width));
  }

  handleInput(data: string): void {
    const { typed } = this.#now();
    const removing = this.#removing;
    [this.#message, this.#removing] = [undefined, undefined];
    if (this.#host.window && matchesKey(data, this.#host.keys().window as KeyId)) {
      this.#host.window.open();
      this.#message = "Opening the window. Its address is under the options.";
    } else if (typed) this.#onCommentKey(data, typed.field);
    else if (this.#search?.isTyping) this.#onSearchKey(data, this.#search);
    else if (this.#is(data, "tui.editor.deleteCharForward")) this.#remove(removing);
    else this.#onKey(data);
    this.#host.requestRender();
  }

  /** `y` counts from the first line that `render` gave. */
  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    const { sections, section, sheet, typed } = this.#now();
    const { lines, tabEnds, width } = this.#frame;
    const line = lines[event.y];
    if (!line || (event.type !== "wheel" && (event.type !== "click" || event.button !== "left"))) return undefined;
    [this.#message, this.#removing] = [undefined, undefined];
    const tab = event.y === 0 ? sections[tabEnds.findIndex((end) => event.x < end)] : undefined;
    if (event.type === "wheel") sheet.scroll(event.wheelDelta ?? 0);
    else if (line.field) {
      const { column } = line.field;
      typed?.field.handleMouse({ ...event, x: event.x - column, y: line.field.line + 1, width: width - column - 1 });
    } else if (line.comment) this.#host.dispatch({ type: "comment", passage: passageOf(section.source, line.comment) });
    else if (line.place || tab) {
      this.#leaveComment();
      if (this.#search) this.#search.isTyping = false;
      if (line.place) sheet.moveTo(line.place, event.shift);
      else this.#show(tab);
    }
    this.#host.requestRender();
    return { handled: true };
  }

  /** What is being read. A comment that is being typed, on whichever surface, takes the reader to its passage. */
  #now(width = this.#frame.width): {
    sections: Section[];
    section: Section;
    sheet: Sheet;
    comments: Numbered[];
    typed?: { index: number; field: FieldEditor };
  } {
    const { form, draft } = this.#host.state();
    const canOpenWindow = this.#host.window?.isOpen() === false;
    const sections = sectionsOf(form, draft, canOpenWindow ? this.#host.keys().window : undefined);
    const comment = typedComment(draft);
    const commented = comment && sections.find(({ source }) => isSameDocument(source, comment.preview));
    const section = commented ?? sections.find(({ key }) => key === this.#sectionKey) ?? (sections[0] as Section);
    if (section.key !== this.#sectionKey) this.#show(section);
    const sheet = this.#sheets.get(section.key) ?? new Sheet(this.#host.look, section.blocks());
    this.#sheets.set(section.key, sheet);
    sheet.layOut(Math.max(1, width - gutterWidth(sheet, width) - 1));
    const comments = sheet.length > 0 ? commentsOn(draft, section.source) : [];
    if (!comment) this.#editor = undefined;
    const typed = comment && { index: comment.index, field: this.#fieldFor(comment, sheet) };
    return { sections, section, sheet, comments, typed };
  }

  #fieldFor(comment: Numbered, sheet: Sheet): FieldEditor {
    const passage = JSON.stringify(passageOf(comment.preview, comment));
    if (this.#editor?.passage !== passage) {
      const field = this.#host.newField();
      // A completion can land after the key that asked for it.
      field.onChange = (): void => queueMicrotask(() => this.#takeText(field));
      this.#editor = { passage, field };
      sheet.moveTo(sheet.edge(sheet.placeOfLine(comment.to), 1, Infinity), false);
      if (this.#search) this.#search.isTyping = false;
    }
    this.#editor.field.show(comment.text);
    return this.#editor.field;
  }

  #show(section: Section | undefined): void {
    [this.#sectionKey, this.#search, this.#message] = [section?.key, undefined, undefined];
  }

  #is(data: string, ...ids: Keybinding[]): boolean {
    return ids.some((id) => this.#host.bindings.matches(data, id));
  }

  #onKey(data: string): void {
    const { sections, section, sheet } = this.#now();
    const { page } = this.#frame;
    const is = (...ids: Keybinding[]): boolean => this.#is(data, ...ids);
    const key = (...ids: string[]): boolean => ids.some((id) => matchesKey(data, id as KeyId));
    const turn = (by: number): void => this.#show(sections.at((sections.indexOf(section) + by) % sections.length));
    if (key("shift+up", "shift+down")) sheet.step(key("shift+up") ? -1 : 1, page, true);
    else if (is("tui.select.up") || key("k")) sheet.step(-1, page, false);
    else if (is("tui.select.down") || key("j")) sheet.step(1, page, false);
    else if (is("tui.select.pageUp") || key("b")) sheet.scroll(-Math.max(1, page - 1));
    else if (is("tui.select.pageDown") || key("space")) sheet.scroll(Math.max(1, page - 1));
    else if (key("home", "shift+home", "g")) sheet.moveTo(sheet.first, key("shift+home"));
    else if (key("end", "shift+end", "shift+g")) sheet.moveTo(sheet.last, key("shift+end"));
    else if ((decodeKittyPrintable(data) ?? data) === "/") this.#search = new Search(sheet);
    else if (key("n") || is("tui.select.confirm")) this.#search?.step(1);
    else if (key("shift+n")) this.#search?.step(-1);
    else if (key(this.#host.keys().note)) this.#comment();
    else if (is("tui.input.tab") || key("right")) turn(1);
    else if (key("shift+tab", "left")) turn(-1);
    else if (is("tui.select.cancel") && sheet.anchor) sheet.anchor = undefined;
    else if (is("tui.select.cancel") || this.#isOwnKey(data) || key("ctrl+c", "q")) this.#host.close();
  }

  #onSearchKey(data: string, search: Search): void {
    const isNote = matchesKey(data, this.#host.keys().note as KeyId);
    if (/^\P{Cc}/u.test(data)) search.type(data);
    else if (
      this.#is(data, "tui.select.cancel") ||
      (!search.query && this.#is(data, "tui.editor.deleteCharBackward"))
    ) {
      search.goBack();
      this.#search = undefined;
    } else if (this.#is(data, "tui.select.up", "tui.select.down"))
      search.step(this.#is(data, "tui.select.up") ? -1 : 1);
    else if (this.#is(data, "tui.input.submit")) search.isTyping = false;
    else if (isNote || this.#isOwnKey(data) || matchesKey(data, "shift+up") || matchesKey(data, "shift+down")) {
      search.isTyping = false;
      this.#onKey(data);
    } else search.type(data);
  }

  #onCommentKey(data: string, field: FieldEditor): void {
    const is = (...ids: Keybinding[]): boolean => this.#is(data, ...ids);
    const isForField =
      /^\P{Cc}/u.test(data) ||
      field.isShowingAutocomplete() ||
      is("tui.input.newLine") ||
      (is("tui.input.submit") && field.isAfterBackslash);
    if (!isForField && (is("tui.input.submit", "tui.select.cancel") || this.#isOwnKey(data))) {
      this.#leaveComment();
      if (this.#isOwnKey(data)) this.#host.close();
    } else if (!isForField && is("app.editor.external")) this.#editExternally(field);
    else {
      field.handleInput(data);
      this.#takeText(field);
    }
  }

  #leaveComment(): void {
    if (typedComment(this.#host.state().draft)) this.#host.dispatch({ type: "escape" });
  }

  #takeText(field: FieldEditor): void {
    const text = field === this.#editor?.field ? field.take() : undefined;
    if (text !== undefined) this.#host.dispatch({ type: "input", field: "comment", text });
  }

  async #editExternally(field: FieldEditor): Promise<void> {
    try {
      await this.#host.state().asShown(async () => {
        const text = await this.#host.editExternally(this.#typedText);
        if (field === this.#editor?.field) this.#host.dispatch({ type: "input", field: "comment", text });
      });
    } catch (error) {
      this.#message = errorText(error);
    }
    this.#host.requestRender();
  }

  get #typedText(): string {
    return typedComment(this.#host.state().draft)?.text ?? "";
  }

  /** The narrowest comment on the cursor's line. A selection is for a comment of its own. */
  get #commentAtCursor(): Numbered | undefined {
    const { sheet, comments } = this.#now();
    const found = sheet.anchor ? [] : comments.filter((comment) => overlaps(comment, sheet.selection));
    return found.sort((a, b) => a.to - a.from - (b.to - b.from))[0];
  }

  /** The key that opens the reader also closes it. */
  #isOwnKey(data: string): boolean {
    return matchesKey(data, this.#host.keys().reader as KeyId);
  }

  #comment(): void {
    const { section, sheet } = this.#now();
    const lines = this.#commentAtCursor ?? sheet.selection;
    if (lines.from === 0) this.#message = "Comments go on the numbered lines of a context or a preview.";
    else this.#host.dispatch({ type: "comment", passage: passageOf(section.source, lines) });
  }

  #remove(confirmed: number | undefined): void {
    const comment = this.#commentAtCursor;
    if (!comment) return;
    if (comment.index === confirmed) this.#host.dispatch({ type: "uncomment", index: comment.index });
    else {
      this.#removing = comment.index;
      this.#message = `Press it again to remove the comment on ${linesLabel(comment).toLowerCase()}.`;
    }
  }

  #footer(width: number, sections: number): string {
    const { look, bindings } = this.#host;
    const { sheet, typed } = this.#now(width + 2);
    const key = (id: Keybinding): string => keyOf(bindings, id);
    const search = this.#search;
    if (this.#message) return look.theme.fg("warning", this.#message);
    if (search?.isTyping)
      return `${search.draw(width - visibleWidth(search.tally) - 1)} ${look.theme.fg("muted", search.tally)}`;
    const isOnComment = this.#commentAtCursor !== undefined;
    const hints: (Hint | false)[] = typed
      ? [
          [key("tui.input.submit"), "save"],
          [key("tui.input.newLine"), "newline"],
          [key("app.editor.external"), "editor"],
        ]
      : [
          [key("tui.select.cancel"), sheet.anchor ? "unselect" : "back"],
          Boolean(search?.query) && ["n/N", search?.tally ?? ""],
          sheet.length > 0 && [this.#host.keys().note, isOnComment ? "edit comment" : "comment"],
          isOnComment && [key("tui.editor.deleteCharForward"), "remove"],
          ["/", "search"],
          sections > 1 && [key("tui.input.tab"), "switch"],
          sheet.length > 0 && ["shift+↑↓", "select"],
          ["space", "page"],
        ];
    return drawHints(look.theme, hints, width);
  }
}

// The reader: the context or a preview at full height, with a line cursor, a search and comments.
// It dispatches only the actions of comments and, inside a comment, `escape`. So no key in it can send.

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
import { isSameDocument, linesLabel, passageOf, typedComment } from "../../../core/document/comments.ts";
import { annotationsOf } from "../../../core/document/margin.ts";
import { newLines, roundOf } from "../../../core/document/round.ts";
import type { Action } from "../../../core/reduce/step.ts";
import { errorText, plural } from "../../../core/text.ts";
import { cut, drawHints, rule } from "../draw/lines.ts";
import type { FieldEditor } from "../field.ts";
import type { Bindings, Look } from "../look.ts";
import type { OwnKeys } from "../own-keys.ts";
import { drawHeader, hintsFor, SUGGEST_KEY } from "./chrome.ts";
import { CommentField, type Typed } from "./comment-field.ts";
import { commentAtCursor, earlierAtCursor, type Now, toMark } from "./cursor.ts";
import { Search } from "./search.ts";
import { type Section, type Shown, sectionsOf } from "./sections.ts";
import { Sheet } from "./sheet.ts";
import { drawView, gutterWidth, type ViewLine } from "./view.ts";

interface ReaderHost {
  look: Look;
  bindings: Bindings;
  /** The panel's own keys. The one for a note comments here. */
  keys(): Pick<OwnKeys, "note" | "window" | "reader">;
  state(): Shown & Pick<Answering, "asShown">;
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
  readonly #field: CommentField;
  /** Shown in place of the hints, until the next key. */
  #message?: string;
  /** Delete was the last key, and has asked to be pressed again. */
  #isDeleting = false;
  /** What was last drawn. */
  #frame: { lines: ViewLine[]; tabEnds: number[]; width: number; page: number } = {
    lines: [],
    tabEnds: [],
    width: 80,
    page: 10,
  };

  constructor(host: ReaderHost) {
    this.#host = host;
    this.#field = new CommentField(host);
  }

  /** Starts on the text that is most likely wanted. Each text is where the person left it. */
  open(): void {
    this.#show(undefined);
  }

  invalidate(): void {
    for (const key of this.#sheets.keys()) if (key.startsWith("On disk")) this.#sheets.delete(key);
    for (const sheet of this.#sheets.values()) sheet.forgetRows();
  }

  /** At most `height` lines, borders and hints included. */
  render(width: number, height: number): string[] {
    const { theme } = this.#host.look;
    const { sections, section, sheet, annotations, comments, round, typed } = this.#now(width);
    const chrome = height >= 6 ? 3 : height >= 4 ? 2 : Number(height > 1 && !typed);
    const page = Math.max(1, height - chrome);
    const body = drawView({
      theme,
      sheet,
      width,
      height: page,
      annotations,
      marked: round && section.view === "Whole" ? newLines(round) : [],
      typed,
      query: this.#search?.query ?? "",
    });
    const status = [
      comments.length > 0 && plural(comments.length, "comment"),
      sheet.selection.from > 0 && `${linesLabel(sheet.selection)} of ${sheet.length}`,
    ];
    const names = sections.map(({ name }) => name);
    const header = drawHeader(theme, names, sections.indexOf(section), status.filter(Boolean).join(" · "), width);
    const lines: ViewLine[] = [
      ...(chrome > 1 ? [header] : []),
      ...body,
      ...(chrome > 0 ? [{ text: ` ${this.#footer(width - 2)}` }] : []),
      ...(chrome > 2 ? [{ text: rule(theme, width) }] : []),
    ];
    this.#frame = { lines, tabEnds: chrome > 1 ? header.ends : [], width, page };
    return lines.map(({ text }) => cut(text, width));
  }

  handleInput(data: string): void {
    const { typed } = this.#now();
    const isDeleting = this.#isDeleting;
    [this.#message, this.#isDeleting] = [undefined, false];
    if (this.#host.window && matchesKey(data, this.#host.keys().window as KeyId)) {
      this.#host.window.open();
      this.#message = "Opening the window. Its address is under the options.";
    } else if (typed) this.#onCommentKey(data, typed);
    else if (this.#search?.isTyping) this.#onSearchKey(data, this.#search);
    else if (this.#is(data, "tui.editor.deleteCharForward")) this.#delete(isDeleting);
    else this.#onKey(data);
    this.#host.requestRender();
  }

  /** `y` counts from the first line that `render` gave. */
  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    const { sections, section, sheet, typed } = this.#now();
    const { lines, tabEnds, width } = this.#frame;
    const line = lines[event.y];
    if (!line || (event.type !== "wheel" && (event.type !== "click" || event.button !== "left"))) return undefined;
    [this.#message, this.#isDeleting] = [undefined, false];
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
      else this.#turnTo(tab);
    }
    this.#host.requestRender();
    return { handled: true };
  }

  /** What is being read. A comment that is being typed, on whichever surface, takes the reader to its passage. */
  #now(width = this.#frame.width): Now {
    const shown = this.#host.state();
    const { form, draft } = shown;
    const canOpenWindow = this.#host.window?.isOpen() === false;
    const sections = sectionsOf(shown, canOpenWindow ? this.#host.keys().window : undefined);
    const comment = typedComment(draft);
    const fitting = sections.filter(
      ({ source, view }) => !comment || (view !== "On disk" && isSameDocument(source, comment.preview)),
    );
    const section = fitting.find(({ key }) => key === this.#sectionKey) ?? fitting[0] ?? (sections[0] as Section);
    if (section.key !== this.#sectionKey) this.#show(section);
    const sheet = this.#sheets.get(section.key) ?? new Sheet(this.#host.look, section.blocks());
    this.#sheets.set(section.key, sheet);
    sheet.layOut(Math.max(1, width - gutterWidth(sheet, width) - 1));
    const typed = this.#field.show(form, comment, ({ to }) => {
      sheet.moveTo(sheet.edge(sheet.placeOfLine(to), 1, Infinity), false);
      if (this.#search) this.#search.isTyping = false;
    });
    const annotations = annotationsOf(form, draft, section.source, sheet.blocks);
    const comments = annotations.flatMap((each) => ("comment" in each ? [each.comment] : []));
    const round = section.view && sheet.length > 0 ? roundOf(form) : undefined;
    return { sections, section, sheet, annotations, comments, round, typed };
  }

  /** Another view of the context opens at the cursor's line. */
  #turnTo(section: Section | undefined): void {
    const before = this.#now();
    const { from } = before.sheet.at(before.sheet.cursor);
    this.#show(section);
    if (from > 0 && before.section.view && section?.view) this.#now().sheet.jumpTo(from);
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
    const character = decodeKittyPrintable(data) ?? data;
    const turn = (by: number): void => this.#turnTo(sections.at((sections.indexOf(section) + by) % sections.length));
    if (key("shift+up", "shift+down")) sheet.step(key("shift+up") ? -1 : 1, page, true);
    else if (is("tui.select.up") || key("k")) sheet.step(-1, page, false);
    else if (is("tui.select.down") || key("j")) sheet.step(1, page, false);
    else if (is("tui.select.pageUp") || key("b")) sheet.scroll(-Math.max(1, page - 1));
    else if (is("tui.select.pageDown") || key("space")) sheet.scroll(Math.max(1, page - 1));
    else if (key("home", "shift+home", "g")) sheet.moveTo(sheet.first, key("shift+home"));
    else if (key("end", "shift+end", "shift+g")) sheet.moveTo(sheet.last, key("shift+end"));
    else if (character === "/") this.#startSearch();
    else if (character === "]" || character === "[") toMark(this.#now(), character === "]" ? 1 : -1);
    else if (key("a")) this.#sendAgain();
    else if (key("n") || is("tui.select.confirm")) this.#search?.step(1);
    else if (key("shift+n")) this.#search?.step(-1);
    else if (key(this.#host.keys().note)) this.#comment(false);
    else if (key(SUGGEST_KEY)) this.#comment(true);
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

  #onCommentKey(data: string, { field, isSuggestion }: Typed): void {
    const is = (...ids: Keybinding[]): boolean => this.#is(data, ...ids);
    const isForField =
      /^\P{Cc}/u.test(data) ||
      field.isShowingAutocomplete() ||
      is("tui.input.newLine") ||
      (is("tui.input.submit") && field.isAfterBackslash);
    if (!isForField && (is("tui.input.submit", "tui.select.cancel") || this.#isOwnKey(data))) {
      this.#leaveComment();
      if (this.#isOwnKey(data)) this.#host.close();
    } else if (!isForField && is("app.editor.external")) this.#editExternally();
    else if (!isForField && matchesKey(data, this.#host.keys().note as KeyId)) this.#field.turnTo(!isSuggestion);
    else this.#field.handleInput(data);
  }

  #leaveComment(): void {
    if (typedComment(this.#host.state().draft)) this.#host.dispatch({ type: "escape" });
  }

  async #editExternally(): Promise<void> {
    await this.#host
      .state()
      .asShown(() => this.#field.editExternally())
      .catch((error) => {
        this.#message = errorText(error);
      });
    this.#host.requestRender();
  }

  /** The changes leave lines out, so a search goes to the whole. */
  #startSearch(): void {
    const { sections, section } = this.#now();
    if (section.view === "Changes") this.#turnTo(sections.find(({ view }) => view === "Whole"));
    this.#search = new Search(this.#now().sheet);
  }

  #sendAgain(): void {
    const earlier = earlierAtCursor(this.#now());
    if (earlier) this.#host.dispatch({ type: "addComment", comment: earlier.again });
  }

  /** The key that opens the reader also closes it. */
  #isOwnKey(data: string): boolean {
    return matchesKey(data, this.#host.keys().reader as KeyId);
  }

  #comment(isSuggestion: boolean): void {
    const { section, sheet } = this.#now();
    const lines = commentAtCursor(this.#now()) ?? sheet.selection;
    if (lines.from === 0) {
      this.#message = "Comments go on the numbered lines of a context or a preview.";
      return;
    }
    this.#host.dispatch({ type: "comment", passage: passageOf(section.source, lines) });
    if (this.#now().typed?.isSuggestion !== isSuggestion) this.#field.turnTo(isSuggestion);
  }

  /** Pressed twice, Delete removes the comment at the cursor, or else suggests deleting the selected lines. */
  #delete(isConfirmed: boolean): void {
    const comment = commentAtCursor(this.#now());
    const lines = comment ?? this.#now().sheet.selection;
    if (lines.from === 0) return;
    if (!isConfirmed) {
      this.#isDeleting = true;
      const does = comment ? "remove the comment on" : "suggest deleting";
      this.#message = `Press it again to ${does} ${linesLabel(lines).toLowerCase()}.`;
    } else if (comment) this.#host.dispatch({ type: "uncomment", index: comment.index });
    else {
      this.#comment(true);
      this.#host.dispatch({ type: "suggest", text: "" });
      this.#leaveComment();
    }
  }

  #footer(width: number): string {
    const { look, bindings } = this.#host;
    const search = this.#search;
    if (this.#message) return look.theme.fg("warning", this.#message);
    if (search?.isTyping)
      return `${search.draw(width - visibleWidth(search.tally) - 1)} ${look.theme.fg("muted", search.tally)}`;
    const hints = hintsFor(this.#now(width + 2), bindings, this.#host.keys().note, search);
    return drawHints(look.theme, hints, width)[0] ?? "";
  }
}

// Pi's editor without its borders, to sit in a row of the panel.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { type AutocompleteProvider, CURSOR_MARKER, Editor, type TUI } from "@earendil-works/pi-tui";
import { clean } from "../../core/text.ts";

export const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const BORDER = "\0";
/** The editor lays out all of its text on every key, so a longer one goes in as a collapsed paste. */
const LONGEST_INLINE = 10_000;

export interface FieldLines {
  lines: string[];
  cursorLine: number;
  completions: string[];
}

/** Pi's completions without its slash commands, which mean nothing in an answer. */
function withoutCommands(provider: AutocompleteProvider): AutocompleteProvider {
  return {
    triggerCharacters: provider.triggerCharacters,
    getSuggestions: async (lines, line, column, options) =>
      !options.force && /^\s*\//.test(lines[line] ?? "") ? null : provider.getSuggestions(lines, line, column, options),
    applyCompletion: (...args) => provider.applyCompletion(...args),
  };
}

export class Field extends Editor {
  #hidden = { above: 0, below: 0 };
  #width = 80;
  /** The draft's text, and the editor's form of it: the editor turns tabs into spaces, which is no edit. */
  #value = { draft: "", editor: "" };

  constructor(tui: TUI, completions: AutocompleteProvider | undefined) {
    super(tui, { borderColor: (text) => text, selectList: getSelectListTheme() });
    this.focused = true;
    if (completions) this.setAutocompleteProvider(withoutCommands(completions));
  }

  /** Shows the draft's text, if another surface changed it. */
  show(text: string): void {
    if (text === this.#value.draft) return;
    this.setText(text.length > LONGEST_INLINE ? "" : clean(text));
    if (text.length > LONGEST_INLINE) this.handleInput(PASTE_START + text + PASTE_END);
    this.#value = { draft: text, editor: this.getExpandedText() };
  }

  /** The text with its pastes in full, if it changed since it was last shown or taken. */
  take(): string | undefined {
    const text = this.getExpandedText();
    if (text === this.#value.editor) return undefined;
    this.#value = { draft: text, editor: text };
    return text;
  }

  /** Of an escape sequence in a paste, the editor would drop the first character and keep the rest. */
  override handleInput(data: string): void {
    const isPaste = data.startsWith(PASTE_START) && data.endsWith(PASTE_END);
    // tmux sends a pasted line break as a key sequence.
    const lines = (): string => data.slice(PASTE_START.length, -PASTE_END.length).replaceAll("\x1b[106;5u", "\n");
    super.handleInput(isPaste ? PASTE_START + clean(lines().replace(/\r\n?/g, "\n")) + PASTE_END : data);
  }

  get #beforeCursor(): string {
    const { line, col } = this.getCursor();
    return (this.getLines()[line] ?? "").slice(0, col);
  }

  /** Backslash, Enter is Pi's line break for terminals without Shift+Enter. */
  get isAfterBackslash(): boolean {
    return this.#beforeCursor.endsWith("\\");
  }

  /** Whether the cursor ends an unfinished path in a folder that exists, so that Tab has something to complete. */
  get isInPath(): boolean {
    const [, folder, name] = /(?:^|\s)([^\s]*\/)([^\s/]*)$/.exec(this.#beforeCursor.slice(-500)) ?? [];
    if (folder === undefined) return false;
    return folder.startsWith("~/") || (existsSync(resolve(folder)) && !(name && existsSync(resolve(folder, name))));
  }

  get isOnFirstLine(): boolean {
    return this.draw(this.#width).cursorLine + this.#hidden.above === 0;
  }

  get isOnLastLine(): boolean {
    const { lines, cursorLine } = this.draw(this.#width);
    return cursorLine === lines.length - 1 && this.#hidden.below === 0;
  }

  draw(width: number): FieldLines {
    this.#width = Math.max(3, width);
    const [, ...rendered] = this.render(this.#width);
    const end = rendered.indexOf(BORDER);
    const lines = rendered.slice(0, end).map((line) => line.trimEnd());
    const cursorLine = lines.findIndex((line) => line.includes(CURSOR_MARKER));
    return { lines, cursorLine: Math.max(0, cursorLine), completions: rendered.slice(end + 1) };
  }

  protected override renderTopBorder(_width: number, hidden: number): string {
    this.#hidden.above = hidden;
    return BORDER;
  }

  protected override renderBottomBorder(_width: number, hidden: number): string {
    this.#hidden.below = hidden;
    return BORDER;
  }
}

// Pi's editor without its borders, to sit in a row of the panel.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type AutocompleteProvider, CURSOR_MARKER, Editor, type TUI } from "@earendil-works/pi-tui";
import { clean } from "../../core/text.ts";
import type { Theme } from "./look.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const BORDER = "\0";
/** The editor lays out all of its text on every key, so a longer one goes in as a collapsed paste. */
const LONGEST_INLINE = 10_000;
/** The editor would turn a tab into spaces, so it holds this instead: one character that nobody types. */
const TAB_MARK = "⇥\u034f";

export function asPaste(text: string): string {
  return PASTE_START + text + PASTE_END;
}

/** The text of a paste. Terminals send its line breaks as carriage returns, and tmux as a key sequence. */
export function pastedText(data: string): string | undefined {
  if (!data.startsWith(PASTE_START) || !data.endsWith(PASTE_END)) return undefined;
  return data
    .slice(PASTE_START.length, -PASTE_END.length)
    .replaceAll("\x1b[106;5u", "\n")
    .replaceAll("\x1b[105;5u", "\t")
    .replace(/\r\n?/g, "\n");
}

/** Of an escape sequence, the editor would drop the first character and keep the rest. */
function forEditor(text: string): string {
  return clean(text).replaceAll("\t", TAB_MARK);
}

interface FieldLines {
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

export class FieldEditor extends Editor {
  #hidden = { above: 0, below: 0 };
  #width = 80;
  /** The draft's text, and the editor's form of it. */
  #value = { draft: "", editor: "" };

  constructor(tui: TUI, theme: Theme, completions?: AutocompleteProvider) {
    const accent = (text: string): string => theme.fg("accent", text);
    const muted = (text: string): string => theme.fg("muted", text);
    super(tui, {
      borderColor: (text) => text,
      selectList: {
        selectedPrefix: accent,
        selectedText: accent,
        description: muted,
        scrollInfo: muted,
        noMatch: muted,
      },
    });
    this.focused = true;
    if (completions) this.setAutocompleteProvider(withoutCommands(completions));
  }

  /**
   * Shows the draft's text, if something other than this editor changed it. Where all of it came from `key`, the editor
   * takes that key itself, so that "@" starts a completion and a long paste collapses.
   */
  show(text: string, key?: { data: string; text: string }): void {
    if (text === this.#value.draft) return;
    const input = key?.text === text ? key.data : text.length > LONGEST_INLINE ? asPaste(text) : undefined;
    this.setText(input ? "" : forEditor(text));
    if (input) this.handleInput(input);
    this.#value = { draft: text, editor: this.getExpandedText() };
  }

  /** The text as it was last shown or taken. */
  get text(): string {
    return this.#value.draft;
  }

  /** The text with its pastes in full, if it changed since it was last shown or taken. */
  take(): string | undefined {
    const editor = this.getExpandedText();
    if (editor === this.#value.editor) return undefined;
    this.#value = { draft: editor.replaceAll(TAB_MARK, "\t"), editor };
    return this.#value.draft;
  }

  override handleInput(data: string): void {
    const pasted = pastedText(data);
    super.handleInput(pasted === undefined ? data : asPaste(forEditor(pasted)));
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

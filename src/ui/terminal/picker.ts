// A searchable list to choose from, drawn as Pi's own selectors are.

import {
  type Component,
  fuzzyMatch,
  Input,
  type Keybinding,
  type KeyId,
  matchesKey,
  type TUI,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import { drawHints, type Hint, rule } from "./draw/lines.ts";
import type { Bindings, Theme } from "./look.ts";
import { keyOf } from "./look.ts";

/** Plain text, one line each. */
export interface PickerRow {
  label: string;
  description?: string;
  /** More lines, under the row. */
  details?: string[];
  /** Neighbours in one group stand under one heading. */
  group?: string;
}

export interface List<Value> {
  title: string;
  values(): Value[];
  /** Called only for the values that are drawn or searched, so a long list opens quickly. */
  row(value: Value): PickerRow;
  /** For a list that changes while it is shown. Returns the way to stop. */
  subscribe?(onChange: () => void): () => void;
  /** What is said while there are no values. */
  empty?: string;
  /** A key that chooses a value, wherever the focus is. */
  shortcut?: { key: Keybinding; does: string; value: Value };
  /** Keys that change the focused value and leave the list open. `act` returns what to tell the person. */
  actions?: { key: KeyId; does: string; act(value: Value, isRepeated: boolean): string }[];
}

const GAP = 2;
/** The rows that the picker's own frame and Pi's footer take. */
const FRAME_ROWS = 12;
const MOST_LINES = 20;
/** The columns are measured on this many rows. */
const MEASURED = 100;

export class Picker<Value> implements Component {
  readonly #list: List<Value>;
  readonly #tui: TUI;
  readonly #theme: Theme;
  readonly #keys: Bindings;
  readonly #done: (value?: Value) => void;
  readonly #input = new Input();
  readonly #rows = new Map<Value, PickerRow>();
  readonly dispose?: () => void;
  #matches: Value[];
  #focus = 0;
  #top = 0;
  /** What the last key's action said. `key` is set while a second press would count as its repeat. */
  #acted?: { key?: KeyId; message: string };

  constructor(list: List<Value>, tui: TUI, theme: Theme, keys: Bindings, done: (value?: Value) => void) {
    this.#list = list;
    this.#tui = tui;
    this.#theme = theme;
    this.#keys = keys;
    this.#done = done;
    this.#input.focused = true;
    this.#matches = list.values();
    this.dispose = list.subscribe?.(() => this.#refresh());
  }

  invalidate(): void {}

  handleInput(data: string): void {
    const is = (key: Keybinding): boolean => this.#keys.matches(data, key);
    const { shortcut } = this.#list;
    const last = Math.max(0, this.#matches.length - 1);
    const page = Math.ceil(this.#height() / 2);
    const action = this.#list.actions?.find(({ key }) => matchesKey(data, key));
    const isRepeated = this.#acted?.key === action?.key;
    this.#acted = undefined;
    if (action) {
      if (this.#matches.length === 0) return;
      const message = action.act(this.#matches[this.#focus] as Value, isRepeated);
      this.#acted = { key: isRepeated ? undefined : action.key, message };
      this.#refresh();
    } else if (shortcut && is(shortcut.key)) this.#done(shortcut.value);
    else if (is("tui.select.cancel")) this.#done();
    else if (is("tui.select.confirm")) {
      if (this.#matches.length > 0) this.#done(this.#matches[this.#focus]);
    } else if (is("tui.select.up")) this.#focus = this.#focus === 0 ? last : this.#focus - 1;
    else if (is("tui.select.down")) this.#focus = this.#focus === last ? 0 : this.#focus + 1;
    else if (is("tui.select.pageUp")) this.#focus = Math.max(0, this.#focus - page);
    else if (is("tui.select.pageDown")) this.#focus = Math.min(last, this.#focus + page);
    else {
      this.#input.handleInput(data);
      this.#search();
      this.#focus = 0;
    }
    this.#tui.requestRender();
  }

  render(width: number): string[] {
    const theme = this.#theme;
    const { title, shortcut, empty, actions = [] } = this.#list;
    const hint = (key: Keybinding, does: string): Hint => [keyOf(this.#keys, key), does];
    const hints = [
      hint("tui.select.confirm", "open"),
      ...actions.map(({ key, does }): Hint => [key, does]),
      shortcut !== undefined && hint(shortcut.key, shortcut.does),
      hint("tui.select.cancel", "close"),
    ];
    const count = this.#matches.length;
    const place = count > 1 ? theme.fg("dim", `  ${this.#focus + 1} of ${count}`) : "";
    return [
      rule(theme, width),
      ` ${theme.bold(title)}${place}`,
      ...this.#input.render(width),
      ...(count > 0
        ? this.#body(width)
        : [theme.fg("muted", `  ${(this.#input.getValue() === "" && empty) || "Nothing matches"}`)]),
      this.#acted ? ` ${theme.fg("warning", this.#acted.message)}` : "",
      ...drawHints(theme, hints, width - 1).map((line) => ` ${line}`),
      rule(theme, width),
    ].map((line) => truncateToWidth(line, width, "…"));
  }

  #refresh(): void {
    const focused = this.#matches[this.#focus];
    this.#rows.clear();
    this.#search();
    const kept = this.#matches.indexOf(focused as Value);
    this.#focus = kept >= 0 ? kept : Math.max(0, Math.min(this.#focus, this.#matches.length - 1));
    this.#tui.requestRender();
  }

  #height(): number {
    return Math.max(3, Math.min(MOST_LINES, this.#tui.terminal.rows - FRAME_ROWS));
  }

  #row(value: Value): PickerRow {
    const row = this.#rows.get(value) ?? this.#list.row(value);
    this.#rows.set(value, row);
    return row;
  }

  /** Keeps the list's order. Rows that hold every word hide those that only match loosely. */
  #search(): void {
    const words = this.#input.getValue().toLowerCase().split(/\s+/).filter(Boolean);
    const values = this.#list.values();
    const having = (matches: (text: string, word: string) => boolean): Value[] =>
      values.filter((value) => {
        const { group, label, description, details = [] } = this.#row(value);
        const text = [group, label, description, ...details].join(" ").toLowerCase();
        return words.every((word) => matches(text, word));
      });
    const exact = words.length === 0 ? values : having((text, word) => text.includes(word));
    this.#matches = exact.length > 0 ? exact : having((text, word) => fuzzyMatch(word, text).matches);
  }

  /** The rows from `#top` on, scrolled just enough to show the focused one. */
  #body(width: number): string[] {
    const height = this.#height();
    const fitting = this.#matches.slice(0, MEASURED).flatMap((value) => {
      const { label, description } = this.#row(value);
      return description && visibleWidth(label + description) + GAP <= width - 2 ? [visibleWidth(label)] : [];
    });
    const column = Math.max(0, ...fitting) + GAP;
    const linesUpTo = (end: number): string[] =>
      this.#matches.slice(this.#top, end).flatMap((_, index) => this.#lines(this.#top + index, column, width));
    this.#top = Math.max(Math.min(this.#top, this.#focus), this.#focus - height);
    while (this.#top < this.#focus && linesUpTo(this.#focus + 1).length > height) this.#top++;
    return linesUpTo(this.#top + height).slice(0, height);
  }

  /** The description stands in its column, else right after the label, else under it. */
  #lines(index: number, column: number, width: number): string[] {
    const theme = this.#theme;
    const { label, description = "", details = [], group } = this.#row(this.#matches[index] as Value);
    const isFocused = index === this.#focus;
    const isFirst = index === this.#top || group !== this.#row(this.#matches[index - 1] as Value).group;
    const room = width - 2 - visibleWidth(label + description);
    const gap = Math.min(room, Math.max(GAP, column - visibleWidth(label)));
    const isBeside = description !== "" && gap >= GAP;
    const under = [...(isBeside || !description ? [] : [description]), ...details];
    return [
      ...(group && isFirst ? [` ${theme.fg("dim", group)}`] : []),
      (isFocused ? theme.fg("accent", `→ ${label}`) : `  ${label}`) +
        (isBeside ? " ".repeat(gap) + theme.fg("muted", description) : ""),
      ...under.map((line) => `    ${theme.fg("muted", line)}`),
    ];
  }
}

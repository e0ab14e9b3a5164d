// What drawing starts from, and what it gives back.

import type { Focus } from "../../../core/focus.ts";
import type { Receipt } from "../../../core/receipt.ts";
import type { Action } from "../../../core/reduce/step.ts";
import type { ChangedFile, Draft, FieldName, Form, Source } from "../../../core/types.ts";
import type { FieldEditor } from "../field.ts";
import type { Bindings, Look, Theme } from "../look.ts";
import type { OwnKeys } from "../own-keys.ts";
import type { Pane } from "./pane.ts";

/** Scroll positions, and the layouts of what no key changes, which last from frame to frame. */
export class Memory {
  readonly #layouts = new Map<string, unknown>();
  readonly #offsets = new Map<string, { offset: number }>();

  layout<Value>(key: string, make: () => Value): Value {
    if (!this.#layouts.has(key)) this.#layouts.set(key, make());
    return this.#layouts.get(key) as Value;
  }

  position(key: string): { offset: number } {
    const position = this.#offsets.get(key) ?? { offset: 0 };
    this.#offsets.set(key, position);
    return position;
  }

  /** For another width or theme. Scroll positions stay. */
  forgetLayouts(): void {
    this.#layouts.clear();
  }
}

export interface Scene {
  form: Form;
  draft: Draft;
  /** The focused question. The review has none. */
  focus?: Focus;
  /** Where typing goes, and the editor there. A secret has no editor. */
  field: FieldName;
  editor?: FieldEditor;
  secret: { value: string; isRevealed: boolean };
  /** The answers as they stand, and as the key that sends would send them. */
  receipt: Receipt;
  sends: Receipt;
  message?: string;
  changedFile?: ChangedFile;
  source?: Source;
  window?: { address: string; note?: string };
  canOpenWindow: boolean;
  /** How many other requests are open. */
  others: number;
  look: Look;
  theme: Theme;
  bindings: Bindings;
  keys: OwnKeys;
  memory: Memory;
  /** The width inside the margins. */
  width: number;
}

/** A stretch of a line that the mouse can use. */
export interface Zone {
  from: number;
  to: number;
  click?: Action;
  /** The pane that the wheel scrolls. */
  pane?: Pane;
  /** The line of the active field that is drawn here, starting at `from`. */
  fieldLine?: number;
}

export interface PanelLine {
  text: string;
  zones?: Zone[];
}

export interface Frame {
  lines: PanelLine[];
  /** What the scroll keys move: the first of these that does not fit. */
  panes: Pane[];
}

export const BLANK: PanelLine = { text: "" };

export function plainLines(texts: string[], zone?: Zone): PanelLine[] {
  return texts.map((text) => ({ text, zones: zone && [zone] }));
}

export function shifted({ text, zones }: PanelLine, prefix: string, columns: number): PanelLine {
  return {
    text: prefix + text,
    zones: zones?.map((zone) => ({ ...zone, from: zone.from + columns, to: zone.to + columns })),
  };
}

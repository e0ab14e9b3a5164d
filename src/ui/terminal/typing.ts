// The text that has the cursor: one of Pi's editors for each field of the draft, or else a secret's masked value.
import type { Answering } from "../../core/answering.ts";
import { fieldText } from "../../core/focus.ts";
import type { TextField } from "../../core/reduce/step.ts";
import { type FieldEditor, pastedText } from "./field.ts";
import { printable } from "./keys.ts";
import type { Bindings } from "./look.ts";

export class Typing {
  readonly #answering: Answering;
  readonly #bindings: Bindings;
  readonly #newField: (hasCompletions: boolean) => FieldEditor;
  /** Editors stay, and so do their cursors, undo and collapsed pastes. */
  readonly #fields = new Map<string, FieldEditor>();

  constructor(answering: Answering, bindings: Bindings, newField: (hasCompletions: boolean) => FieldEditor) {
    this.#answering = answering;
    this.#bindings = bindings;
    this.#newField = newField;
  }

  /** The position of the secret question whose field has the cursor. */
  get secret(): number | undefined {
    const { focus, field } = this.#answering;
    return field === "text" && focus?.question.secret ? focus.q : undefined;
  }

  /** The editor that has the cursor, showing the draft's text. `key` is the one that was just pressed. */
  field(key?: { data: string; text: string }): FieldEditor | undefined {
    const { form, draft, field: name } = this.#answering;
    if (name === "rows" || name === "comment" || this.secret !== undefined) return undefined;
    const id = name === "askBack" || name === "requestNote" ? name : `${name} ${draft.tab}`;
    const field = this.#fields.get(id) ?? this.#add(id, name);
    field.show(fieldText(form, draft, name), key);
    return field;
  }

  /** Gives a key to the text that has the cursor. */
  feed(data: string): void {
    const q = this.secret;
    if (q !== undefined) this.#answering.typeSecret(q, this.#edited(this.#answering.secret(q), data));
    const field = this.field();
    field?.handleInput(data);
    if (field) this.#take(field);
  }

  /** A masked text has no cursor to move: keys add to its end, or delete from there. */
  #edited(secret: string, data: string): string {
    const bindings = this.#bindings;
    if (bindings.matches(data, "tui.editor.deleteCharBackward")) return secret.replace(/.$/su, "");
    const clears = (["tui.editor.deleteToLineStart", "tui.editor.deleteWordBackward"] as const).some((id) =>
      bindings.matches(data, id),
    );
    return clears ? "" : secret + (pastedText(data) ?? printable(data) ?? "");
  }

  #add(id: string, name: TextField): FieldEditor {
    const field = this.#newField(name !== "search");
    // A completion can land after the key that asked for it.
    field.onChange = (): void => queueMicrotask(() => field === this.field() && this.#take(field));
    this.#fields.set(id, field);
    return field;
  }

  #take(field: FieldEditor): void {
    const text = field.take();
    if (text !== undefined) this.#answering.act({ type: "input", field: this.#answering.field as TextField, text });
  }
}

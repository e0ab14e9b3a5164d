// The field of the comment that is being typed. It holds the comment's words, or the text that it suggests.
import { type Numbered, passageOf, passageText } from "../../../core/document/comments.ts";
import type { Action } from "../../../core/reduce/step.ts";
import type { Form } from "../../../core/types.ts";
import type { FieldEditor } from "../field.ts";

export interface Typed {
  /** The comment's position in the draft. */
  index: number;
  field: FieldEditor;
  isSuggestion: boolean;
}

interface Host {
  dispatch(action: Action): unknown;
  newField(): FieldEditor;
  /** Resolves to the edited text. */
  editExternally(text: string): Promise<string>;
}

export class CommentField {
  readonly #host: Host;
  #open?: { passage: string; field: FieldEditor; isSuggestion: boolean };

  constructor(host: Host) {
    this.#host = host;
  }

  /** Follows the draft's typed comment, and calls `onOpen` when that is another. A lone suggestion opens as one. */
  show(form: Form, comment: Numbered | undefined, onOpen: (comment: Numbered) => void): Typed | undefined {
    if (!comment) {
      this.#open = undefined;
      return undefined;
    }
    const passage = JSON.stringify(passageOf(comment.preview, comment));
    if (this.#open?.passage !== passage) {
      this.#open = { passage, field: this.#newField(), isSuggestion: Boolean(comment.replace) && comment.text === "" };
      onOpen(comment);
    }
    const { field, isSuggestion } = this.#open;
    field.show(isSuggestion ? (comment.replace ?? passageText(form, comment)) : comment.text);
    return { index: comment.index, field, isSuggestion };
  }

  /** Turns the open field to the suggestion, or to the words. */
  turnTo(isSuggestion: boolean): void {
    if (this.#open) this.#open = { ...this.#open, field: this.#newField(), isSuggestion };
  }

  handleInput(data: string): void {
    const field = this.#open?.field;
    field?.handleInput(data);
    if (field) this.#put(field, field.take());
  }

  /** Rejects if the editor fails. */
  async editExternally(): Promise<void> {
    const field = this.#open?.field;
    if (field) this.#put(field, await this.#host.editExternally(field.text));
  }

  #newField(): FieldEditor {
    const field = this.#host.newField();
    // A completion can land after the key that asked for it.
    field.onChange = (): void => queueMicrotask(() => this.#put(field, field.take()));
    return field;
  }

  #put(field: FieldEditor, text: string | undefined): void {
    if (text === undefined || field !== this.#open?.field) return;
    this.#host.dispatch(
      this.#open.isSuggestion ? { type: "suggest", text } : { type: "input", field: "comment", text },
    );
  }
}

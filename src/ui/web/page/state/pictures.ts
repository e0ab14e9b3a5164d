// Attaching pictures to answers.
import { withAnswer } from "../../../../core/draft.ts";
import { MAX_IMAGES } from "../../../../core/limits.ts";
import { errorText } from "../../../../core/text.ts";
import type { Page } from "./page.ts";

export class Pictures {
  /** The question of each picture that is on its way. */
  uploads: number[] = [];
  /** Why the last picture was not attached. */
  failure?: { q: number; message: string };
  readonly #page: Page;
  #queue = Promise.resolve();

  constructor(page: Page) {
    this.#page = page;
  }

  get isBusy(): boolean {
    return this.uploads.length > 0;
  }

  /** Resolves once no picture is on its way, to the reason why one of them failed. */
  async settled(): Promise<string | undefined> {
    while (this.isBusy) await this.#queue;
    return this.failure?.message;
  }

  attach(q: number, files: Iterable<File>): void {
    if (!this.isBusy) this.failure = undefined;
    for (const file of files) {
      this.uploads = [...this.uploads, q];
      this.#queue = this.#queue.then(() => this.#upload(q, file));
    }
    this.#page.show();
  }

  /** WebKitGTK leaves a picture out of the paste event, but lets it be read while the event lasts. */
  async attachClipboard(q: number): Promise<void> {
    try {
      const item = (await navigator.clipboard.read()).find(({ types }) => types.includes("image/png"));
      if (item) this.attach(q, [new File([await item.getType("image/png")], "The pasted picture")]);
    } catch (error) {
      this.failure = { q, message: `The clipboard could not be read: ${errorText(error)}` };
      this.#page.show();
    }
  }

  /** The server reads no file for the page. A picture that a note names is attached when the answer is sent. */
  attachByAddress(q: number, url: string): void {
    const text = [this.#page.draft.answers[q]?.note, url].filter(Boolean).join("\n");
    this.#page.act({ type: "input", q, field: "note", text });
    this.#page.show({ remark: "The file's address is in the note. A picture is attached when you send." });
  }

  remove(q: number, path: string): void {
    this.failure = undefined;
    this.#change(q, (images) => images.filter((image) => image !== path));
    this.#page.refocus();
  }

  async #upload(q: number, file: File): Promise<void> {
    try {
      if (this.#page.draft.answers.flatMap(({ images }) => images).length >= MAX_IMAGES)
        throw new Error(`A request takes up to ${MAX_IMAGES} pictures.`);
      const path = await this.#page.connection.upload(file);
      this.#change(q, (images) => [...new Set([...images, path])]);
    } catch (error) {
      this.failure = { q, message: `“${file.name}” was not attached. ${errorText(error)}` };
    }
    this.uploads = this.uploads.slice(1);
    this.#page.show();
  }

  #change(q: number, change: (images: string[]) => string[]): void {
    const { connection } = this.#page;
    const { draft } = connection;
    connection.edit(withAnswer(draft, q, { images: change(draft.answers[q]?.images ?? []) }));
  }
}

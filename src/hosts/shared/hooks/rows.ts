// A file of JSON lines that another process appends to, such as a client's transcript.
import { closeSync, fstatSync, openSync, readSync, watch } from "node:fs";
import * as v from "valibot";
import { attempt } from "../../../core/attempt.ts";

const NEWLINE = 10;

export class Rows<Schema extends v.GenericSchema> {
  readonly #path: string;
  readonly #schema: Schema;
  readonly #tailBytes: number;
  #position?: number;

  /** Lines that do not fit the schema are passed over, and so is all before the last `tailBytes`. */
  constructor(path: string, schema: Schema, tailBytes = Number.POSITIVE_INFINITY) {
    this.#path = path;
    this.#schema = schema;
    this.#tailBytes = tailBytes;
  }

  /** The rows since the last call. None if the file cannot be read. */
  next(): v.InferOutput<Schema>[] {
    const lines = attempt(() => this.#newLines()) ?? [];
    return lines.flatMap((line) => attempt(() => [v.parse(this.#schema, JSON.parse(line))]) ?? []);
  }

  /** Resolves to the first value that `pick` gives for a row that is yet to be read. */
  first<Value>(pick: (row: v.InferOutput<Schema>) => Value | undefined): Promise<Value> {
    return new Promise((resolve) => {
      const look = (): void => {
        const [value] = this.next().flatMap((row) => pick(row) ?? []);
        if (value !== undefined) resolve(value as Value);
      };
      attempt(() => watch(this.#path, { persistent: false }, look).on("error", () => {}));
      look();
    });
  }

  #newLines(): string[] {
    const file = openSync(this.#path, "r");
    try {
      const { size } = fstatSync(file);
      const start = Math.min(size, this.#position ?? Math.max(0, size - this.#tailBytes));
      const bytes = Buffer.alloc(size - start);
      readSync(file, bytes, 0, bytes.length, start);
      const length = bytes.lastIndexOf(NEWLINE) + 1;
      this.#position = start + length;
      return bytes.toString("utf8", 0, length).split("\n").slice(0, -1);
    } finally {
      closeSync(file);
    }
  }
}

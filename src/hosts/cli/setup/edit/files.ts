// Changes to other programs' files, held in memory until `write`, so that the person can see them first.
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../../../../core/attempt.ts";
import { isObject } from "../../../../core/json.ts";
import { errorText } from "../../../../core/text.ts";
import { PRIVATE_FILE, replaceEditedFile } from "../../../../system/files.ts";
import type { JsonEdit } from "../../../shared/json-edit.ts";
import { readText } from "../../../shared/json-file.ts";
import { formatOf } from "./formats.ts";

/** Something that was made only to hold our parts, and goes when it is empty: a folder or file, or a container in one. */
export interface Holder {
  file: string;
  at?: string[];
}

interface Opened {
  before: string;
  text: string;
  isProgram?: boolean;
}

const MARK = "\ufeff";

/** Runs `use`, and names the file in its error. */
export function withFile<Value>(file: string, use: () => Value): Value {
  try {
    return use();
  } catch (error) {
    throw new Error(`${file} cannot be used, and is left as it is: ${errorText(error)}.`);
  }
}

const read = (file: string): string => readText(file, { keepsMark: true });
const depthOf = ({ file, at }: Holder): number => (at ? at.length + 1e6 : file.length);

/** A file is replaced by renaming, which alone would pass over its permissions, and put it in a broken link's place. */
function checkWritable(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) throw new Error("it is a link to a file that is missing");
  if (!stats) return;
  if (!(stats.mode & constants.S_IWUSR)) throw new Error("it is read-only");
  accessSync(path, constants.W_OK);
}

export class Files {
  /** Deepest first, once `prune` has run. */
  holders: Holder[];
  /** By the real path, since two links may lead to one file. */
  readonly #opened = new Map<string, Opened>();

  constructor(holders: Holder[] = []) {
    this.holders = [...holders];
  }

  /** The real paths of the files that `write` would change. */
  get changed(): string[] {
    return [...this.#opened].filter(([, { before, text }]) => before !== text).map(([path]) => path);
  }

  /** Blank for a missing file. */
  text(file: string): string {
    return this.#open(file).text;
  }

  setText(file: string, text: string, isProgram?: boolean): void {
    for (let path = file; text && !existsSync(path); path = dirname(path)) this.hold({ file: path });
    Object.assign(this.#open(file), { text, isProgram });
  }

  /** Undefined if the key is missing. Throws if something on the way to it is no object. */
  get(file: string, at: string[]): unknown {
    let value: unknown = formatOf(file).parse(this.text(file));
    for (const [depth, key] of at.entries()) {
      if (value !== undefined && !isObject(value)) throw new Error(`"${at[depth - 1]}" must be an object`);
      value = value?.[key];
    }
    return value;
  }

  edit(file: string, edit: JsonEdit): void {
    const text = this.text(file);
    if (edit.value !== undefined) {
      if (Object.keys(this.get(file, []) ?? {}).length === 0 && !/\}/.test(text)) this.hold({ file, at: [] });
      // Nothing is made inside a list's item. Without a position in the path, the last key is left out.
      const keys = edit.path
        .slice(
          0,
          edit.path.findIndex((key) => typeof key === "number"),
        )
        .map(String);
      const containers = keys.map((_, depth) => keys.slice(0, depth + 1));
      for (const at of containers) if (this.get(file, at) === undefined) this.hold({ file, at });
    }
    this.setText(file, formatOf(file).edit(text, edit));
  }

  hold(holder: Holder): void {
    if (!this.holders.some((each) => JSON.stringify(each) === JSON.stringify(holder))) this.holders.push(holder);
  }

  /** Takes out the containers that we made and that are empty now, and forgets those that are gone. */
  prune(): void {
    this.holders.sort((a, b) => depthOf(b) - depthOf(a));
    this.holders = this.holders.filter(({ file, at }) => {
      const value = at ? attempt(() => this.get(file, at)) : {};
      if (!value || typeof value !== "object") return false;
      if (!at || Object.keys(value).length > 0) return true;
      this.edit(file, { path: at, value: undefined });
      return false;
    });
  }

  /** Throws at once if a file is read-only. Throws with the files before it written if one fails or was saved meanwhile. */
  write(): void {
    for (const path of this.changed) withFile(path, () => checkWritable(path));
    const made = this.holders.filter(({ at }) => !at).map(({ file }) => file);
    for (const [path, { before, text, isProgram }] of this.#opened) {
      if (before === text) continue;
      withFile(path, () => {
        const mark = read(path).startsWith(MARK) ? MARK : "";
        mkdirSync(dirname(path), { recursive: true });
        // A new settings file may come to hold a token or a topic.
        const mode = isProgram ? 0o755 : existsSync(path) ? undefined : PRIVATE_FILE;
        if (!replaceEditedFile(path, mark + text, () => read(path) === mark + before, mode))
          throw new Error("it was saved meanwhile, so run this again");
      });
    }
    for (const path of made)
      attempt(() => (statSync(path).isDirectory() ? rmdirSync(path) : read(path) || rmSync(path)));
    this.holders = this.holders.filter(({ file }) => existsSync(file));
  }

  #open(file: string): Opened {
    const path = existsSync(file) ? realpathSync(file) : file;
    const known = this.#opened.get(path);
    if (known) return known;
    const before = readText(path);
    this.#opened.set(path, { before, text: before });
    return this.#open(file);
  }
}

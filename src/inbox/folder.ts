// The inbox folder: reading, writing and watching its files.

import {
  chmodSync,
  existsSync,
  type FSWatcher,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  watch,
} from "node:fs";
import { basename, join, sep } from "node:path";
import { safeParse } from "valibot";
import { fitsForm } from "../core/draft.ts";
import { isObject } from "../core/json.ts";
import { brief, errorText } from "../core/text.ts";
import type { Form } from "../core/types.ts";
import { createFile, hasCode, makePrivateFolder, PRIVATE_FOLDER, replaceFile } from "../system/files.ts";
import { type FileContent, INBOX_FORMAT, type Kind, SCHEMAS } from "./format.ts";

const MAX_FILE_BYTES = 32 * 1024 * 1024;
const NAME = /^([0-9a-z]+-[0-9a-z]+)\.([a-z]+)$/;
const REWATCH_MS = 250;
/** How soon a folder that could not be used is tried again. */
export const RECOVERY_MS = 2000;

/** What keeps a file from being read. */
class UnreadableFile extends Error {}
class FromLaterVersion extends UnreadableFile {}

export function splitName(name: string): { stem: string; kind: Kind } | undefined {
  const [, stem, kind = ""] = NAME.exec(name) ?? [];
  return stem && Object.hasOwn(SCHEMAS, kind) ? { stem, kind: kind as Kind } : undefined;
}

function parse<Of extends Kind>(path: string, kind: Of, form?: Form): FileContent<Of> | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UnreadableFile("it is not a regular file");
  if (stats.size > MAX_FILE_BYTES) throw new UnreadableFile("it is over the limit of 32 MB");
  const value: unknown = JSON.parse(readFileSync(path, "utf8"));
  const version = isObject(value) ? value.v : undefined;
  if (typeof version === "number" && version > INBOX_FORMAT)
    throw new FromLaterVersion("it is from a later version of pi-ask-anywhere");
  const parsed = safeParse(SCHEMAS[kind], value, { abortEarly: true });
  if (version !== INBOX_FORMAT || !parsed.success) throw new UnreadableFile("it is damaged");
  const content = parsed.output;
  const asked = "request" in content ? content.request : form;
  if (asked && "draft" in content && content.draft && !fitsForm(asked, content.draft))
    throw new UnreadableFile("it does not fit its questions");
  return content as FileContent<Of>;
}

export class Folder {
  readonly path: string;
  readonly #warn: (message: string) => void;
  readonly #onFailure?: () => void;
  /** Files that were passed over, and whether a later version wrote them. */
  readonly #passedOver = new Map<string, boolean>();
  #hasFailed = false;

  constructor(data: string, warn: (message: string) => void, onFailure?: () => void) {
    this.path = join(data, "inbox");
    this.#warn = warn;
    this.#onFailure = onFailure;
  }

  pathOf(stem: string, kind: Kind | "lock"): string {
    return `${this.path}${sep}${stem}.${kind}`;
  }

  names(): string[] {
    try {
      return readdirSync(this.path);
    } catch (error) {
      if (!hasCode(error, "ENOENT", "ENOTDIR")) this.#fail(error);
      return [];
    }
  }

  /** The kinds of file that each stem has, for the stems that begin with `group`. */
  stems(group = ""): Map<string, Set<Kind>> {
    const stems = new Map<string, Set<Kind>>();
    for (const name of this.names()) {
      const file = name.startsWith(group) ? splitName(name) : undefined;
      if (file) stems.set(file.stem, (stems.get(file.stem) ?? new Set<Kind>()).add(file.kind));
    }
    return stems;
  }

  /**
   * Undefined if the file is missing, or is passed over. The person hears of each such file once. A draft in the file
   * must fit the file's own request, or else `form`.
   */
  read<Of extends Kind>(stem: string, kind: Of, form?: Form): FileContent<Of> | undefined {
    const path = this.pathOf(stem, kind);
    try {
      const content = parse(path, kind, form);
      this.#passedOver.delete(path);
      return content;
    } catch (error) {
      if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
      const cause = error instanceof SyntaxError ? "it is damaged" : errorText(error);
      if (!this.#passedOver.has(path)) this.#warn(`Passed over ${brief(path, 400)}: ${cause}.`);
      this.#passedOver.set(path, error instanceof FromLaterVersion);
      return undefined;
    }
  }

  /** Whether the last `read` found a file that no version can use. */
  isDamaged(stem: string, kind: Kind): boolean {
    return this.#passedOver.get(this.pathOf(stem, kind)) === false;
  }

  /** False, after one warning, if the folder cannot be written. */
  write<Of extends Kind>(stem: string, kind: Of, content: FileContent<Of>): boolean {
    return this.attempt(() => replaceFile(this.pathOf(stem, kind), this.#text(content)));
  }

  /** False if the file exists. Throws if it cannot be written. */
  create<Of extends Kind>(stem: string, kind: Of, content: FileContent<Of>): boolean {
    return createFile(this.pathOf(stem, kind), this.#text(content));
  }

  /** Like `create`, in place of the file that is there. */
  replace<Of extends Kind>(stem: string, kind: Of, content: FileContent<Of>): void {
    replaceFile(this.pathOf(stem, kind), this.#text(content), true);
  }

  link(stem: string, from: Kind, to: Kind): void {
    this.attempt(() => linkSync(this.pathOf(stem, from), this.pathOf(stem, to)));
  }

  remove(stem: string, ...kinds: Kind[]): void {
    for (const kind of kinds) this.attempt(() => rmSync(this.pathOf(stem, kind), { force: true, recursive: true }));
  }

  /** Removes an entry, and the files that belong to it. */
  removeEntry(stem: string): void {
    this.remove(stem, "open", "reply", "draft", "missing");
  }

  /** Makes the folder, and keeps other users out of it. */
  ensure(): boolean {
    return this.attempt(() => {
      makePrivateFolder(this.path);
      const { mode } = statSync(this.path);
      if (mode & 0o077) chmodSync(this.path, mode & PRIVATE_FOLDER);
    });
  }

  /** Runs something that touches the folder. A failure is one warning, and never stops the asking. */
  attempt(task: () => void): boolean {
    try {
      task();
      return true;
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }

  /**
   * Tells of each file that changes, without keeping the process alive. `onReset` means that any may have, since the
   * folder itself was removed or could not be watched. Returns the way to stop.
   */
  watch(onChange: (stem: string, kind: Kind) => void, onReset: () => void): () => void {
    let watcher: FSWatcher | undefined;
    let timer: NodeJS.Timeout | undefined;
    const stop = (): void => {
      clearTimeout(timer);
      watcher?.close();
    };
    const restart = (delay = REWATCH_MS): void => {
      stop();
      timer = setTimeout(() => {
        if (existsSync(join(this.path, "..", ".."))) start();
        onReset();
      }, delay).unref();
    };
    const onEvent = (_event: string, name: string | null): void => {
      const file = splitName(name ?? "");
      if (file) onChange(file.stem, file.kind);
      else if (name === null || name === basename(this.path)) restart();
    };
    const start = (): void => {
      const begin = (): void => {
        watcher = watch(this.path, { persistent: false }, onEvent).on("error", () => restart());
      };
      if (!this.ensure() || !this.attempt(begin)) restart(RECOVERY_MS);
    };
    start();
    return stop;
  }

  #text(content: object): string {
    const text = JSON.stringify({ v: INBOX_FORMAT, ...content });
    if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw new Error("a file would pass the limit of 32 MB");
    return text;
  }

  #fail(error: unknown): void {
    this.#onFailure?.();
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#warn(`The inbox cannot be used, so questions show only where they are asked: ${errorText(error)}.`);
  }
}

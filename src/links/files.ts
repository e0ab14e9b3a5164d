// The files of one linked request. A path means something on one machine only, so each is translated as a draft crosses:
// a file of this machine is copied there, and a path from there never names a file here.
import { readFileSync, statSync } from "node:fs";
import { attempt } from "../core/attempt.ts";
import { pictureName, picturePaths, withPicturePaths } from "../core/picture-paths.ts";
import { brief, clean, errorText } from "../core/text.ts";
import type { Draft } from "../core/types.ts";
import { discardSecret, isKeptSecret } from "../secrets/files.ts";
import { fileAt, readPicture } from "../system/pictures.ts";
import type { Connection } from "./connection.ts";
import { mapStrings } from "./wire.ts";

/** Nothing can be under this, so a far path that is given this start cannot be opened here. */
const NOWHERE = "/dev/null/";
const FILE_FIELDS = ["images", "secret"];
const TEXT_FIELDS = ["text", "search", "note", "askBack"];
/** A mention of a picture is remembered by this many characters at its end. */
const MENTION_LENGTH = 40;
/** Past this many, every path counts as mentioned. */
const MAX_MENTIONS = 5000;

export function isFarFile(path: string): boolean {
  return path.startsWith(NOWHERE);
}

function farFile(path: string): string {
  return `${NOWHERE}${Buffer.from(path).toString("base64url")}/${pictureName(path).replace(/[^\w.-]|^\./g, "_")}`;
}

function farPathOf(file: string): string {
  return Buffer.from(file.slice(NOWHERE.length).split("/")[0] as string, "base64url").toString();
}

/** Without what quoting, escaping or joining two fields can add to a path. */
function squeezed(text: string): string {
  return text.replace(/[\s\\'"@]/g, "");
}

function stringsOf(value: unknown): [text: string, key: string][] {
  const all: [string, string][] = [];
  mapStrings(value, (text, key) => {
    all.push([text, key]);
    return text;
  });
  return all;
}

export class LinkedFiles {
  readonly #data: string;
  /** The far path of each file that was copied, by its path and version here. */
  readonly #copies = new Map<string, string>();
  /** What each translated string was here, so that a draft comes back as it went. */
  readonly #originals = new Map<string, string>();
  readonly #mentions = new Set<string>();
  /** Paths in texts that the person wrote before the far side mentioned them. */
  readonly #own = new Set<string>();
  readonly #secrets = new Set<string>();

  constructor(data: string) {
    this.#data = data;
  }

  /** Notes the pictures that far data mentions. They are never read here, whichever way they get into a draft. */
  distrust(value: unknown): void {
    const text = squeezed(stringsOf(value).reduce((all, [each]) => all + each, ""));
    for (const { index, 0: ending } of text.matchAll(/\.(?:png|jpe?g|gif|webp)/gi)) {
      if (this.#mentions.size > MAX_MENTIONS) return;
      const end = index + ending.length;
      // A slice would keep the whole text in memory.
      this.#mentions.add([...text.slice(Math.max(0, end - MENTION_LENGTH), end)].join(""));
    }
  }

  /** Data from the far side, as it may be used here. */
  fromFar<Value>(value: Value): Value {
    this.distrust(value);
    return mapStrings(
      value,
      (text, key) =>
        this.#originals.get(`${key} ${text}`) ?? (text && FILE_FIELDS.includes(key) ? farFile(text) : text),
    );
  }

  /**
   * Copies the draft's files to the far side, and gives the draft that names the copies. `problem` tells of a picture that
   * could not go. A secret that could not is named as a file that is gone. Rejects if the connection ends.
   */
  async toFar(draft: Draft, connection: Connection): Promise<{ draft: Draft; problem?: string }> {
    const paths = new Map<string, string>();
    let problem: string | undefined;
    for (const [text, key] of stringsOf(draft)) {
      for (const path of this.#filesIn(text, key)) {
        const copy = await this.#copy(path, key === "secret", connection);
        if (copy.path) paths.set(path, copy.path);
        else if (key !== "secret") problem ??= `The picture ${brief(pictureName(path), 80)} cannot go: ${copy.error}`;
      }
    }
    const translated = (text: string, key: string): string => {
      if (TEXT_FIELDS.includes(key)) return withPicturePaths(text, (path) => paths.get(path));
      if (!text || !FILE_FIELDS.includes(key)) return text;
      return isFarFile(text) ? farPathOf(text) : (paths.get(text) ?? `${NOWHERE}${pictureName(text)}`);
    };
    const far = mapStrings(draft, (text, key) => {
      const sent = clean(translated(text, key));
      if (sent && sent !== text) this.#originals.set(`${key} ${sent}`, text);
      return sent;
    });
    return { draft: far, problem };
  }

  /** What the next viewer needs, to know these drafts again when they come back. */
  originalsOf(drafts: Draft[]): [string, string][] {
    const texts = new Set(stringsOf(drafts).map(([text]) => text));
    return [...this.#originals].filter(([, text]) => texts.has(text));
  }

  restore(originals: [string, string][]): void {
    for (const [sent, text] of originals) this.#originals.set(sent, text);
  }

  /** Deletes this machine's files of the secrets that have been copied. */
  discardSecrets(): void {
    for (const path of this.#secrets) void discardSecret(this.#data, path);
    this.#secrets.clear();
  }

  /** The files of this machine that a string names. A relative path is one in the asker's folder. */
  #filesIn(text: string, key: string): string[] {
    if (FILE_FIELDS.includes(key)) return text && !isFarFile(text) ? [text] : [];
    if (!TEXT_FIELDS.includes(key)) return [];
    return picturePaths(text).filter((path) => !path.startsWith(".") && this.#isOwn(path) && versionOf(path));
  }

  #isOwn(path: string): boolean {
    const end = squeezed(path).slice(-MENTION_LENGTH);
    const isMentioned = this.#mentions.size > MAX_MENTIONS || [...this.#mentions].some((each) => each.endsWith(end));
    if (!isMentioned) this.#own.add(path);
    return this.#own.has(path);
  }

  async #copy(path: string, isSecret: boolean, connection: Connection): Promise<{ path?: string; error?: string }> {
    const key = isSecret ? path : `${path} ${versionOf(path)}`;
    if (this.#copies.has(key)) return { path: this.#copies.get(key) };
    let content: string;
    try {
      if (isSecret && !isKeptSecret(this.#data, path)) return {};
      content = isSecret ? readFileSync(path, "utf8") : (await readPicture(fileAt(path, ""))).data;
    } catch (error) {
      return { error: `${errorText(error)}.` };
    }
    const result = await connection.call({ type: "keep", kind: isSecret ? "secret" : "picture", content });
    if (result.path) this.#copies.set(key, result.path);
    if (result.path && isSecret) this.#secrets.add(path);
    return result;
  }
}

/** Undefined if there is no such file. */
function versionOf(path: string): string | undefined {
  const stats = attempt(() => statSync(fileAt(path, "")));
  return stats && `${stats.mtimeMs} ${stats.size}`;
}

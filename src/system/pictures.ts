// Pictures on the disk: checked, read and kept.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "../core/attempt.ts";
import { MAX_IMAGE_BYTES } from "../core/limits.ts";
import { errorText } from "../core/text.ts";
import { makePrivateFolder, PRIVATE_FILE } from "./files.ts";
import { expandHome } from "./paths.ts";

/** As Pi and MCP both carry one. `data` is base64. */
export interface Picture {
  type: "image";
  data: string;
  mimeType: string;
}

/** Makes a picture fit for the model. Rejects with the cause. */
export type PreparePicture = (bytes: Buffer, mimeType: string) => Promise<Picture>;

const SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

export async function asItIs(bytes: Buffer, mimeType: string): Promise<Picture> {
  return { type: "image", data: bytes.toString("base64"), mimeType };
}

function checkSize(size: number): void {
  if (size > MAX_IMAGE_BYTES) throw new Error("it is over the limit of 20 MB");
}

function formatOf(bytes: Buffer): string {
  const start = bytes.toString("latin1", 0, 12);
  const format = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
  if (!format) throw new Error("it is not a PNG, JPEG, GIF or WebP picture");
  return format;
}

/** An address of another host, or one that is not UTF-8, stays as it is, and so names no file. */
export function fileAt(path: string, cwd: string): string {
  return /^file:/i.test(path) ? (attempt(() => fileURLToPath(path)) ?? path) : resolve(cwd, expandHome(path));
}

/** Rejects with the cause. */
export async function readPicture(path: string, prepare: PreparePicture = asItIs): Promise<Picture> {
  if (!existsSync(path)) throw new Error("the file is gone");
  const info = await stat(path);
  if (!info.isFile()) throw new Error("it is not a file");
  checkSize(info.size);
  const bytes = await readFile(path);
  return prepare(bytes, `image/${formatOf(bytes)}`);
}

/** Keeps a picture in our folder `data`, and resolves to its path. Rejects with a message for the person. */
export async function keepPicture(data: string, content: Uint8Array, check?: PreparePicture): Promise<string> {
  try {
    checkSize(content.length);
    const bytes = Buffer.from(content);
    const format = formatOf(bytes);
    await check?.(bytes, `image/${format}`);
    const folder = join(data, "pictures");
    const path = join(folder, `${randomUUID().slice(0, 13)}.${format}`);
    makePrivateFolder(folder);
    await writeFile(path, bytes, { mode: PRIVATE_FILE });
    return path;
  } catch (error) {
    throw new Error(`The picture was not attached: ${errorText(error)}.`);
  }
}

export function isKeptPicture(data: string, path: string): boolean {
  return dirname(path) === join(data, "pictures") && /[/\\][\w-]+\.\w+$/.test(path);
}

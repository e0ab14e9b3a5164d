// Pictures in answers: those attached on a surface, and those named by their path in any text.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt } from "../../core/attempt.ts";
import { MAX_IMAGE_BYTES, MAX_IMAGES } from "../../core/limits.ts";
import { picturePaths } from "../../core/picture-paths.ts";
import { clean, errorText } from "../../core/text.ts";
import type { Answer, Result } from "../../core/types.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../../system/files.ts";
import { expandHome } from "./paths.ts";

/** As Pi and MCP both carry one. `data` is base64. */
interface Picture {
  type: "image";
  data: string;
  mimeType: string;
}

/** Makes a picture fit for the model. Rejects with the cause. */
export type PreparePicture = (bytes: Buffer, mimeType: string) => Promise<Picture>;

interface PictureHost {
  cwd: string;
  tell(message: string, level?: "info" | "warning"): void;
  prepare?: PreparePicture;
}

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

/** The result with `images` and `imageErrors` as they turned out, and the pictures. No picture can make it reject. */
export async function attachPictures(
  sent: Result,
  { cwd, tell, prepare = asItIs }: PictureHost,
): Promise<{ result: Result; pictures: Picture[] }> {
  const pictures = new Map<string, Picture>();
  const errors = new Map<string, string>();
  const missing: string[] = [];
  const attach = async (given: string[], ...texts: (string | undefined)[]): Promise<string[]> => {
    const named = picturePaths(...texts).map((path) => fileAt(path, cwd));
    // A named path may be where a picture is to be saved, so its absence is no error to tell the model.
    missing.push(...named.filter((path) => !existsSync(path)));
    const paths = [...new Set([...given, ...named.filter((path) => !missing.includes(path))])];
    for (const path of paths.filter((each) => !pictures.has(each))) {
      try {
        if (pictures.size >= MAX_IMAGES) throw new Error(`an answer takes at most ${MAX_IMAGES} pictures`);
        pictures.set(path, await readPicture(path, prepare));
      } catch (error) {
        errors.set(path, clean(`${path}: ${errorText(error)}`));
      }
    }
    return paths.filter((path) => pictures.has(path));
  };
  const result = { ...sent };
  for (const key of ["answers", "partial"] as const) {
    const answers: Answer[] = [];
    for (const { images: given = [], ...answer } of sent[key] ?? []) {
      const images = await attach(given, answer.text, answer.note);
      answers.push(images.length > 0 ? { ...answer, images } : answer);
    }
    if (sent[key]) result[key] = answers;
  }
  await attach([], sent.note, ...(sent.comments ?? []).map(({ text }) => text));
  if (missing[0]) tell(`There is no file at ${clean(missing[0])}, so the path was sent as text.`);
  if (errors.size > 0) {
    result.imageErrors = [...errors.values()].slice(0, MAX_IMAGES);
    tell(`The answer was sent without this picture. ${result.imageErrors.join("; ")}.`, "warning");
  }
  return { result, pictures: [...pictures.values()] };
}

// Pictures in answers: those attached in the window, and those named by their path in any text.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { ImageContent, TextContent } from "@earendil-works/pi-ai";
import { detectSupportedImageMimeTypeFromFile, resizeImage } from "@earendil-works/pi-coding-agent";
import { MAX_IMAGE_BYTES, MAX_IMAGES } from "../../core/limits.ts";
import { clean, errorText } from "../../core/text.ts";
import type { Answer, Result } from "../../core/types.ts";
import type { Runtime } from "./runtime.ts";

/** A quoted stretch, or a word whose spaces are escaped, as terminals write a dropped file. */
const WORD = /"([^"\n]+)"|'([^'\n]+)'|((?:\\ |\S)+)/g;
const PICTURE = /\.(?:png|jpe?g|gif|webp)$/i;
/** A longer text is a paste, and a path in a log is not an attachment. */
const LONGEST_TEXT = 5000;

function toPath(word: string, cwd: string): string {
  const bare = word.startsWith("file://") && URL.canParse(word) ? decodeURI(new URL(word).pathname) : word;
  return resolve(cwd, bare.replace(/^~(?=\/)/, homedir()).replaceAll("\\ ", " "));
}

/** A bare name counts only if the file exists: "call it logo.png" attaches nothing. */
function picturePaths(text: string, cwd: string): string[] {
  if (text.length > LONGEST_TEXT) return [];
  const whole = text.trim();
  if (PICTURE.test(whole) && existsSync(resolve(cwd, whole))) return [resolve(cwd, whole)];
  return [...text.replace(/@(?=["'])/g, "").matchAll(WORD)].flatMap((match) => {
    const word = (match[1] ?? match[2] ?? match[3] ?? "").replace(/^[(`]+/, "").replace(/[.,;:!?)`]{1,5}$/, "");
    if (!PICTURE.test(word) || /^https?:|%(?![\da-f]{2})/i.test(word)) return [];
    const path = toPath(word.replace(/^@/, ""), cwd);
    return /^(?:[/~@]|\.\.?\/|file:|[a-z]:\\)/i.test(word) || existsSync(path) ? [path] : [];
  });
}

async function load({ pi, ctx }: Runtime, path: string): Promise<ImageContent> {
  const info = await stat(path);
  if (!info.isFile()) throw new Error("it is not a file");
  if (info.size > MAX_IMAGE_BYTES) throw new Error("it is over the limit of 20 MB");
  const type = await detectSupportedImageMimeTypeFromFile(path);
  if (!type) throw new Error("it is not a PNG, JPEG, GIF or WebP picture");
  const bytes = await readFile(path);
  const resized = await resizeImage(bytes, type, ctx.model?.inputLimits?.images?.resize);
  if (!resized) throw new Error("it is damaged, or cannot be made small enough");
  if (pi.getSettings().images?.autoResize === false)
    return { type: "image", data: bytes.toString("base64"), mimeType: type };
  return { type: "image", data: resized.data, mimeType: resized.mimeType };
}

/** Keeps a picture from the window, and resolves to its path. Rejects with a message for the person. */
export async function savePicture(runtime: Runtime, bytes: Uint8Array): Promise<string> {
  const folder = join(runtime.paths.data, "pictures");
  const upload = join(folder, randomUUID().slice(0, 13));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(upload, bytes);
  try {
    await load(runtime, upload);
  } catch (error) {
    await rm(upload);
    throw new Error(`The picture was not attached: ${errorText(error)}.`);
  }
  const path = `${upload}.${(await detectSupportedImageMimeTypeFromFile(upload))?.split("/")[1]}`;
  await rename(upload, path);
  return path;
}

/** A result as Pi carries it. `content` is its JSON, and then its pictures for a model that can see. */
export interface PackedResult {
  details: Result;
  content: (TextContent | ImageContent)[];
}

export async function withPictures(runtime: Runtime, result: Result): Promise<PackedResult> {
  const images = new Map<string, ImageContent>();
  const errors: string[] = [];
  const missing: string[] = [];
  const { cwd, model } = runtime.ctx;
  const attach = async (paths: string[]): Promise<string[]> => {
    for (const path of new Set(paths)) {
      // It may be where a picture is to be saved, so it is no error to tell the model.
      if (!existsSync(path)) {
        missing.push(clean(path));
        continue;
      }
      try {
        if (images.size >= MAX_IMAGES) throw new Error(`an answer takes at most ${MAX_IMAGES} pictures`);
        images.set(path, images.get(path) ?? (await load(runtime, path)));
      } catch (error) {
        errors.push(`${clean(path)}: ${errorText(error)}`);
      }
    }
    return [...new Set(paths)].filter((path) => images.has(path));
  };
  const details = { ...result };
  for (const key of ["answers", "partial"] as const) {
    const answers: Answer[] = [];
    for (const { images: given = [], ...answer } of result[key] ?? []) {
      const paths = await attach([
        ...given,
        ...[answer.text, answer.note].flatMap((text) => picturePaths(text ?? "", cwd)),
      ]);
      answers.push(paths.length > 0 ? { ...answer, images: paths } : answer);
    }
    if (result[key]) details[key] = answers;
  }
  await attach(picturePaths(result.note ?? "", cwd));
  if (missing.length > 0) runtime.tell(`There is no file at ${missing[0]}, so the path was sent as text.`);
  if (errors.length > 0) {
    details.imageErrors = errors.slice(0, MAX_IMAGES);
    runtime.tell(`The answer was sent without this picture. ${details.imageErrors.join("; ")}.`, "warning");
  }
  const seen = model?.input.includes("image") ? images.values() : [];
  return { details, content: [{ type: "text", text: JSON.stringify(details) }, ...seen] };
}

// Pictures in answers: those attached on a surface, and those named by their path in any text.

import { existsSync } from "node:fs";
import { MAX_IMAGES } from "../../core/limits.ts";
import { picturePaths } from "../../core/picture-paths.ts";
import { clean, errorText } from "../../core/text.ts";
import type { Answer, Result } from "../../core/types.ts";

import { asItIs, fileAt, type Picture, type PreparePicture, readPicture } from "../../system/pictures.ts";

interface PictureHost {
  cwd: string;
  tell(message: string, level?: "info" | "warning"): void;
  prepare?: PreparePicture;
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

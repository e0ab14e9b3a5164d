// Hides secrets in text. It guards against accidents, such as `cat` or a verbose log, not against a model that sets
// out to read a value.
import { attempt } from "../core/attempt.ts";
import { cutFinder } from "./cuts.ts";
import { keepFingerprints, knownSecrets } from "./files.ts";
import { finder, fingerprintsOf, type Occurrence } from "./fingerprints.ts";
import { spellings } from "./spellings.ts";

export const MASK = "[masked secret]";

export type Mask = (text: string) => string;

function hide(text: string, spans: Occurrence[]): string {
  const joined: Occurrence[] = [];
  for (const [from, to] of spans.sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && from < last[1]) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  // A mask for each line keeps the line numbers of what follows.
  const parts = joined.map(
    ([from, to], index) =>
      text.slice(joined[index - 1]?.[1] ?? 0, from) + text.slice(from, to).replace(/[^\r\n]+/g, MASK),
  );
  return parts.join("") + text.slice(joined.at(-1)?.[1] ?? 0);
}

/**
 * A function that masks every secret whose day had not ended at the time `since`, also if its file is gone now. For a
 * session's text, pass the session's start. Undefined if there is no such secret. It reads our folder `data`, so make
 * one for each batch of texts. `sparesWords` leaves a value that is a plain word or a short number. Never throws.
 */
export function maskerFor(data: string, since = Date.now(), { sparesWords = false } = {}): Mask | undefined {
  const { values, gone } = knownSecrets(data, since);
  if (values.length + gone.length === 0) return undefined;
  const fingerprints = [...values.flatMap((value) => fingerprintsOf(spellings(value))), ...gone];
  const findWhole = finder(fingerprints.filter(({ isWord }) => !(sparesWords && isWord)));
  const findCut = cutFinder(values);
  const learnt = new Set<string>();
  const mask: Mask = (text) => {
    const [whole, cut] = [findWhole(text), findCut(text)];
    // Only the value itself shows what is a part of it, so a part that was masked gets a fingerprint of its own.
    const known = new Set(cut.length > 0 ? whole.map(String) : []);
    for (const part of cut.filter((span) => !known.has(String(span))).map((span) => text.slice(...span))) {
      if (!learnt.has(part)) attempt(() => keepFingerprints(data, [{ text: part, isAlone: false }]));
      learnt.add(part);
    }
    return hide(text, [...whole, ...cut]);
  };
  // A value may be a word of the mask, and a text may be masked twice.
  return (text) => text.split(MASK).map(mask).join(MASK);
}

/** One text with its secrets masked, as `maskerFor` says. */
export function maskText(data: string, text: string, since?: number): string {
  return maskerFor(data, since)?.(text) ?? text;
}

/** A copy of JSON data with its texts masked: all, or only those under these `keys`. */
export function maskJson<Data>(data: Data, mask: Mask, keys?: Set<string>): Data {
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && (keys?.has(key) ?? true) ? mask(value) : value;
  return JSON.parse(JSON.stringify(data, masked));
}

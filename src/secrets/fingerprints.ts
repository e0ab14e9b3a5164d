// Finds a value's spellings in a text without knowing them, so that masking can outlast the value.
// Line breaks count for nothing, because base64 is wrapped at any column.
import { createHash, randomBytes } from "node:crypto";
import * as v from "valibot";
import { Index } from "../core/types.ts";
import type { Spelling } from "./spellings.ts";

const BUCKETS = 1024;
const BASE = 0x9e3779b1;
const BREAKS = /[\r\n]/g;

/** `bucket` and `sum` rule out nearly every place quickly, and are too short to give the spelling back. */
const FingerprintSchema = v.object({
  length: v.pipe(Index, v.minValue(1)),
  isAlone: v.boolean(),
  /** Ten bits of the first two characters. */
  bucket: v.pipe(Index, v.maxValue(BUCKETS - 1)),
  /** Sixteen bits of a rolling hash. */
  sum: Index,
  salt: v.string(),
  sha256: v.string(),
});
export type Fingerprint = v.InferOutput<typeof FingerprintSchema>;
export const FingerprintsSchema = v.object({ v: v.literal(1), fingerprints: v.array(FingerprintSchema) });

/** Where a part of a text starts, and where the text goes on. */
export type Span = [from: number, to: number];

function bucketOf(first: number, second: number): number {
  return Math.imul((first << 16) | second, BASE) >>> 22;
}

function digest(salt: string, text: string): string {
  return createHash("sha256").update(salt).update(text).digest("base64");
}

/** The text's characters other than line breaks: how many, where each is, and the rolling hash of those before each. */
function scan(text: string): { count: number; places: Int32Array; sums: Int32Array } {
  const [places, sums] = [new Int32Array(text.length + 1), new Int32Array(text.length + 1)];
  let count = 0;
  for (let at = 0, sum = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 10 || code === 13) continue;
    sum = Math.imul(sum + code, BASE);
    places[count++] = at;
    sums[count] = sum;
  }
  return { count, places, sums };
}

export function fingerprintsOf(spellings: Spelling[]): Fingerprint[] {
  const salt = randomBytes(12).toString("base64");
  return spellings.flatMap(({ text, isAlone }) => {
    const flat = text.replace(BREAKS, "");
    const { length } = flat;
    const [bucket, sum] = [
      bucketOf(flat.charCodeAt(0), flat.charCodeAt(1)),
      (scan(flat).sums[length] as number) >>> 16,
    ];
    return length === 0 ? [] : [{ length, isAlone, bucket, sum, salt, sha256: digest(salt, flat) }];
  });
}

/** Under four characters, a text stands alone only on a line of its own. */
function standsAlone(text: string, [from, to]: Span): boolean {
  const neighbour = to - from < 4 ? /[^\r\n]/ : /[\p{L}\p{N}_]/u;
  return !neighbour.test(text.charAt(from - 1) + text.charAt(to));
}

/** A function that gives the places of these spellings in a text, in one pass. They may overlap. */
export function finder(fingerprints: Fingerprint[]): (text: string) => Span[] {
  const buckets = Array.from({ length: BUCKETS }, (): { print: Fingerprint; power: number; found?: string }[] => []);
  for (const print of fingerprints) {
    let power = 1;
    for (let step = 0; step < print.length; step++) power = Math.imul(power, BASE);
    // Any character may follow a spelling that has only one.
    for (const bucket of print.length === 1 ? buckets : [buckets[print.bucket]]) bucket?.push({ print, power });
  }
  return (text) => {
    const { count, places, sums } = scan(text);
    const spans: Span[] = [];
    /** Where each spelling's last match ended. Without this, a run of one character would take quadratic time. */
    const ends = new Map<Fingerprint, number>();
    for (let at = 0; at < count; at++) {
      const from = places[at] as number;
      const bucket = buckets[bucketOf(text.charCodeAt(from), text.charCodeAt(places[at + 1] as number))] ?? [];
      for (const candidate of bucket) {
        const { print, power } = candidate;
        const end = at + print.length;
        if (end > count || ((sums[end] as number) - Math.imul(sums[at] as number, power)) >>> 16 !== print.sum)
          continue;
        const span: Span = [from, (places[end - 1] as number) + 1];
        if (at < (ends.get(print) ?? 0) || (print.isAlone && !standsAlone(text, span))) continue;
        const flat = text.slice(...span).replace(BREAKS, "");
        if (flat !== candidate.found && digest(print.salt, flat) !== print.sha256) continue;
        candidate.found = flat;
        ends.set(print, end);
        spans.push(span);
      }
    }
    return spans;
  };
}

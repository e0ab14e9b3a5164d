// Finds a value's spellings in a text without knowing them, so that masking can outlast the value.
// Line breaks count for nothing, because base64 is wrapped at any column.
import { createHash, randomBytes } from "node:crypto";
import * as v from "valibot";
import { Index } from "../core/types.ts";
import type { Spelling } from "./spellings.ts";

const BUCKETS = 1024;
const BASE = 0x9e3779b1;
const BREAKS = /[\r\n]/g;
const WORD = /^(?:\p{L}{1,15}|\d{1,7})$/u;

/** `bucket` and `sum` rule out nearly every place quickly, and are too short to give the spelling back. */
const FingerprintSchema = v.object({
  length: v.pipe(Index, v.minValue(1)),
  isAlone: v.boolean(),
  /** A plain word or a short number, such as "postgres", which other texts have by chance. */
  isWord: v.optional(v.literal(true)),
  /** Ten bits of the first two characters. */
  bucket: v.pipe(Index, v.maxValue(BUCKETS - 1)),
  /** Sixteen bits of a rolling hash. */
  sum: Index,
  salt: v.string(),
  sha256: v.string(),
});
export type Fingerprint = v.InferOutput<typeof FingerprintSchema>;
export const FingerprintsSchema = v.object({ v: v.literal(1), fingerprints: v.array(FingerprintSchema) });

/** Where a match starts, and where the text goes on. */
export type Occurrence = [from: number, to: number];

function bucketOf(first: number, second: number): number {
  return Math.imul((first << 16) | second, BASE) >>> 22;
}

function digest(salt: string, text: string): string {
  return createHash("sha256").update(salt).update(text).digest("base64");
}

/** A text without its line breaks: where each character stood, and the rolling hash of all before each. */
interface Scan {
  flat: string;
  places: Int32Array;
  sums: Int32Array;
}

function scan(text: string): Scan {
  const places = new Int32Array(text.length);
  const sums = new Int32Array(text.length + 1);
  for (let at = 0, count = 0, sum = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 10 || code === 13) continue;
    sum = Math.imul(sum + code, BASE);
    places[count++] = at;
    sums[count] = sum;
  }
  return { flat: text.replace(BREAKS, ""), places, sums };
}

export function fingerprintsOf(spellings: Spelling[]): Fingerprint[] {
  const salt = randomBytes(12).toString("base64");
  return spellings.flatMap(({ text, isAlone }) => {
    const { flat, sums } = scan(text);
    const { length } = flat;
    const [bucket, sum] = [bucketOf(flat.charCodeAt(0), flat.charCodeAt(1)), (sums[length] as number) >>> 16];
    const isWord = WORD.test(flat) || undefined;
    return length === 0 ? [] : [{ length, isAlone, isWord, bucket, sum, salt, sha256: digest(salt, flat) }];
  });
}

/** Under four characters, a text stands alone only on a line of its own. */
function standsAlone(text: string, [from, to]: Occurrence): boolean {
  const neighbour = to - from < 4 ? /[^\r\n]/ : /[\p{L}\p{N}_]/u;
  return !neighbour.test(text.charAt(from - 1) + text.charAt(to));
}

/** A fingerprint with `BASE` to the power of its length, and the next in its bucket. */
interface Candidate {
  print: Fingerprint;
  power: number;
  next: Candidate | undefined;
}

/** The places in `flat` where a fingerprint's bucket and sum fit.  */
function likelyPlaces({ flat, sums }: Scan, buckets: (Candidate | undefined)[]): [number, Fingerprint][] {
  const likely: [number, Fingerprint][] = [];
  for (let at = 0; at < flat.length; at++) {
    const second = at + 1 < flat.length ? flat.charCodeAt(at + 1) : 0;
    for (let each = buckets[bucketOf(flat.charCodeAt(at), second)]; each !== undefined; each = each.next) {
      const end = at + each.print.length;
      if (end > flat.length) continue;
      const sum = (sums[end] as number) - Math.imul(sums[at] as number, each.power);
      if (sum >>> 16 === each.print.sum) likely.push([at, each.print]);
    }
  }
  return likely;
}

/** A function that gives the places of these spellings in a text, in one pass. They may overlap. */
export function finder(fingerprints: Fingerprint[]): (text: string) => Occurrence[] {
  const buckets = Array.from({ length: BUCKETS }, (): Candidate | undefined => undefined);
  for (const print of fingerprints) {
    let power = 1;
    for (let step = 0; step < print.length; step++) power = Math.imul(power, BASE);
    // Any character may follow a spelling that has only one.
    for (const index of print.length === 1 ? buckets.keys() : [print.bucket])
      buckets[index] = { print, power, next: buckets[index] };
  }
  return (text) => {
    const scanned = scan(text);
    const { flat, places } = scanned;
    /** Where each spelling's last match ended. Without this, a run of one character would take quadratic time. */
    const ends = new Map<Fingerprint, number>();
    return likelyPlaces(scanned, buckets).flatMap(([at, print]): Occurrence[] => {
      const end = at + print.length;
      const span: Occurrence = [places[at] as number, (places[end - 1] as number) + 1];
      if (at < (ends.get(print) ?? 0) || (print.isAlone && !standsAlone(text, span))) return [];
      if (digest(print.salt, flat.slice(at, end)) !== print.sha256) return [];
      ends.set(print, end);
      return [span];
    });
  };
}

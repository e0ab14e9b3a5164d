// Finds a value's spellings in a text without knowing them, so that masking can outlast the value.
// Line breaks count for nothing, because base64 is wrapped at any column.
import { createHash, randomBytes } from "node:crypto";
import * as v from "valibot";
import { Index } from "../core/types.ts";
import { type Spelling, TELLING } from "./spellings.ts";

/** A text takes one pass for each length up to this. A shorter start could be guessed by itself, and then the rest. */
const HEAD = 24;
const BASE = 0x9e3779b1;
const BREAKS = /[\r\n]/g;

export const FingerprintSchema = v.object({
  length: v.pipe(Index, v.minValue(1)),
  isAlone: v.boolean(),
  /** Sixteen bits of a rolling hash, which rule out nearly every place quickly. */
  sum: Index,
  /** The same of the first `HEAD` characters, if there are more. */
  head: v.optional(Index),
  salt: v.string(),
  sha256: v.string(),
});
export type Fingerprint = v.InferOutput<typeof FingerprintSchema>;

/** Where a match starts, and where the text goes on. */
export type Occurrence = [from: number, to: number];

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

export function fingerprintsOf(spellings: Spelling[], salt = randomBytes(12).toString("base64")): Fingerprint[] {
  return spellings.flatMap(({ text, isAlone }) => {
    const { flat, sums } = scan(text);
    const { length } = flat;
    const sum = (sums[length] as number) >>> 16;
    const head = length > HEAD ? (sums[HEAD] as number) >>> 16 : undefined;
    return length === 0 ? [] : [{ length, isAlone, sum, head, salt, sha256: digest(salt, flat) }];
  });
}

/** Under four characters, a text stands alone only on a line of its own. */
function standsAlone(text: string, [from, to]: Occurrence): boolean {
  const neighbour = to - from < 4 ? /[^\r\n]/ : /[\p{L}\p{N}_]/u;
  return !neighbour.test(text.charAt(from - 1) + text.charAt(to));
}

/** What finds this place of the text again. */
export function spellingAt(text: string, span: Occurrence): Spelling {
  return { text: text.slice(...span), isAlone: span[1] - span[0] < TELLING && standsAlone(text, span) };
}

/** `BASE` to this power, in 32 bits. */
function powerOf(exponent: number): number {
  if (exponent === 0) return 1;
  const root = powerOf(exponent >> 1);
  return Math.imul(Math.imul(root, root), exponent % 2 ? BASE : 1);
}

function sumAt(sums: Int32Array, at: number, length: number, power: number): number {
  return ((sums[at + length] as number) - Math.imul(sums[at] as number, power)) >>> 16;
}

/** The places where the next `width` characters have one of the `wanted` sums. */
function likelyPlaces({ flat, sums }: Scan, width: number, wanted: Uint8Array): number[] {
  const [places, power, last] = [[] as number[], powerOf(width), flat.length - width];
  for (let at = 0; at <= last; at++) if (wanted[sumAt(sums, at, width, power)]) places.push(at);
  return places;
}

/** A function that gives the places of these spellings in a text. They may overlap. */
export function finder(fingerprints: Fingerprint[]): (text: string) => Occurrence[] {
  const byWidth = Map.groupBy(fingerprints, ({ head, length }) => (head === undefined ? length : HEAD));
  const passes = [...byWidth].map(([width, prints]) => {
    const bySum = Map.groupBy(prints, ({ head, sum }) => head ?? sum);
    const wanted = new Uint8Array(2 ** 16);
    for (const sum of bySum.keys()) wanted[sum] = 1;
    return { width, power: powerOf(width), bySum, wanted };
  });
  return (text) => {
    const scanned = scan(text);
    const { flat, places, sums } = scanned;
    /** Where each spelling's last match ended. Without this, a run of one character would take quadratic time. */
    const ends = new Map<Fingerprint, number>();
    const confirm = (at: number, print: Fingerprint): Occurrence[] => {
      const end = at + print.length;
      if (end > flat.length || sumAt(sums, at, print.length, powerOf(print.length)) !== print.sum) return [];
      const span: Occurrence = [places[at] as number, (places[end - 1] as number) + 1];
      if (at < (ends.get(print) ?? 0) || (print.isAlone && !standsAlone(text, span))) return [];
      if (digest(print.salt, flat.slice(at, end)) !== print.sha256) return [];
      ends.set(print, end);
      return [span];
    };
    return passes.flatMap(({ width, power, bySum, wanted }) =>
      likelyPlaces(scanned, width, wanted).flatMap((at) =>
        (bySum.get(sumAt(sums, at, width, power)) ?? []).flatMap((print) => confirm(at, print)),
      ),
    );
  };
}

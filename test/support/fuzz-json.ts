// Random text, and valid JSON with a few things changed.
import * as fc from "fast-check";

const MARKDOWN =
  '\n¦\n\n¦\r¦ ¦  ¦\t¦1. ¦2. ¦- ¦a) ¦(a) ¦(b) ¦**¦*¦`¦```¦# ¦> ¦|¦|---|\n¦?¦？¦(¦)¦[¦:¦, ¦. ¦ — ¦"¦a¦A¦👉';
const WORDS = "word¦日本¦\x1b[2J¦\0¦\u202e¦\ud800¦../¦a.png¦__proto__¦constructor";
const NUMBERS = [0, 0, 1, 1, 2, 2, 3, 4, 5, 99, -1, -2, 0.5, 2 ** 32, 2 ** 53, 1e308];

/** Pieces in any order. With `size`, a few of them are repeated up to that length, which is what makes a pattern slow. */
export function texts(words, extra, size) {
  const piece = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom(...`${MARKDOWN}¦${words}`.split("¦")) },
    fc.string({ unit: "binary", maxLength: 5 }),
    ...extra,
  );
  const joined = (maxLength) => fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
  if (!size) return joined(extra.length > 0 ? 40 : 6);
  return fc
    .tuple(joined(3), joined(4), joined(3))
    .map(([start, unit, end]) => start + unit.repeat(size / Math.max(1, unit.length)) + end);
}

const isNested = (value) => typeof value === "object" && value !== null;

/** Every value inside a JSON value, with its path. */
function placesIn(value, path = []) {
  return Object.entries(isNested(value) ? value : {}).flatMap(([key, inner]) => [
    { path: [...path, key], value: inner },
    ...placesIn(inner, [...path, key]),
  ]);
}

const fieldsOf = (value) =>
  Array.isArray(value) ? [] : Object.entries(value).map((field) => Object.fromEntries([field]));

/** A list's items or an object's fields, over and over, to about `size` characters of JSON. */
function multiplied(value, size) {
  const copies = Array.from({ length: size / JSON.stringify(value).length }, () => value);
  if (Array.isArray(value)) return copies.flat();
  const renamed = copies.flatMap((copy, n) => Object.entries(copy).map(([key, inner]) => [`${key}.${n}`, inner]));
  return { ...value, ...Object.fromEntries(renamed) };
}

/** What takes the place of `value`, as JSON text. It mostly has the same type, so that it gets past the schema. */
function replacements(value, keywords, size) {
  const json = (arbitrary) => arbitrary.map((each) => JSON.stringify(each));
  const deep = fc
    .constantFrom(["[", "]"], ['{"a":', "}"])
    .map(([open, close]) => `${open.repeat((size || 100) / 6)}0${close.repeat((size || 100) / 6)}`);
  const number = fc.constantFrom(...NUMBERS);
  const peers = keywords.find((set) => set.includes(value));
  let alike = value === null || typeof value === "number" ? number : fc.boolean();
  if (typeof value === "string") alike = peers && !size ? fc.constantFrom(...peers) : texts(WORDS, [], size);
  else if (isNested(value) && size)
    alike = fc.constantFrom(value, [{}], ...fieldsOf(value)).map((part) => multiplied(part, size));
  else if (Array.isArray(value)) alike = fc.array(fc.oneof(fc.constantFrom(...value, 0), number), { maxLength: 3 });
  else if (isNested(value)) alike = fc.subarray(Object.entries(value)).map(Object.fromEntries);
  const other = size ? deep : fc.oneof(deep, json(fc.jsonValue({ maxDepth: 2 })), fc.constant(undefined));
  return fc.oneof({ weight: 6, arbitrary: json(alike) }, other);
}

/** `value` as JSON text, in which each change's text stands at its path. A change without one removes the value. */
function written(value, changes, path = []) {
  const change = changes.find((each) => each.path.join() === path.join());
  if (change || !isNested(value)) return change ? change.text : JSON.stringify(value);
  const parts = Object.entries(value).flatMap(([key, inner]) => {
    const text = written(inner, changes, [...path, key]);
    return text === undefined ? [] : Array.isArray(value) ? text : `${JSON.stringify(key)}:${text}`;
  });
  return Array.isArray(value) ? `[${parts}]` : `{${parts}}`;
}

/**
 * The JSON of `valid` with up to three values changed, and now and then torn off. With `size`, one of them is about
 * that long or that deep. `keywords` are sets of texts that can stand for each other.
 */
export function mutations(valid, keywords, size) {
  const changeAt = (places, length) =>
    fc
      .constantFrom(...places)
      .chain(({ path, value }) => replacements(value, keywords, length).map((text) => ({ path, text })));
  const places = placesIn(valid);
  const growing = places.filter(({ value }) => typeof value === "string" || isNested(value));
  const first = changeAt(size ? growing : places, size);
  const whole = fc
    .tuple(first, fc.array(changeAt(places, 0), { maxLength: size ? 0 : 2 }))
    .map(([change, others]) => written(valid, [change, ...others]));
  const torn = fc.tuple(whole, fc.nat()).map(([text, at]) => text.slice(0, at % text.length));
  return fc.noBias(fc.oneof({ weight: 20, arbitrary: whole }, torn));
}

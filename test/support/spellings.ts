// Random secrets, and their spellings as other programs make them. None of this uses the product's own encoders.
import { escape as queryEscape } from "node:querystring";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];
const SIGNS = [..." /+=&<>'\"\\!*()~%@:?é€😀"];
const unicode = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
const json = (value) => JSON.stringify(value).slice(1, -1);
const ascii = (text) => text.replace(/[^ -~]/g, unicode);
const strict = (value) =>
  queryEscape(value).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

/** A seeded source of whole numbers below a bound. */
export function dice(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export function randomSecret(roll) {
  const from = (chars) => chars[roll(chars.length)];
  const middle = Array.from({ length: 14 + roll(60) }, () => from(roll(5) === 0 ? SIGNS : LETTERS));
  return [from(LETTERS), ...middle, from(LETTERS)].join("");
}

const base64 = (value, roll, encoding = "base64") =>
  Buffer.from(`${"u".repeat(roll(70))}:${value}${"\n".repeat(roll(3))}`).toString(encoding);

export const SPELLINGS = {
  plain: (value) => value,
  "JavaScript's JSON": json,
  "JSON in JSON": (value) => json(json(value)),
  "Python's JSON": (value) => ascii(json(value)),
  "PHP's JSON": (value) => ascii(json(value)).replaceAll("/", "\\/"),
  "Go's JSON": (value) => json(value).replace(/[<>&]/g, unicode),
  encodeURIComponent: (value) => encodeURIComponent(value),
  encodeURI: (value) => encodeURI(value),
  "a form": (value) => new URLSearchParams({ k: value }).toString().slice(2),
  "Python's quote": (value) => strict(value).replaceAll("%2F", "/"),
  "Python's quote_plus": (value) => strict(value).replaceAll("%20", "+"),
  "lower-case percent": (value) => strict(value).replace(/%../g, (code) => code.toLowerCase()),
  base64,
  base64url: (value, roll) => base64(value, roll, "base64url"),
  "wrapped base64": (value, roll) => base64(value, roll).replace(/.{64}/g, "$&\n"),
};

/** A spelling, and a piece of it that comes from the value and is on one line. */
export function spell(value, roll, name = Object.keys(SPELLINGS)[roll(Object.keys(SPELLINGS).length)]) {
  const text = SPELLINGS[name](value, roll);
  if (!name.includes("base64")) return { name, text, piece: text.slice(1, 13) };
  const [longest] = text
    .slice(-26, -7)
    .split("\n")
    .sort((a, b) => b.length - a.length);
  return { name, text, piece: longest };
}

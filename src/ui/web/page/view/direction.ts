const RIGHT_TO_LEFT = /[\u05d0-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** Only so much of a text is looked at. */
const SAMPLE = 1000;

/**
 * The `dir` of an element that shows `text`. A browser goes by the first letter, but Hebrew and Arabic sentences often
 * start with a Latin name. So a text runs right to left if more of its words do than are plain lower-case Latin ones.
 */
export function directionOf(text = ""): "rtl" | "auto" {
  const sample = text.slice(0, SAMPLE);
  if (!RIGHT_TO_LEFT.test(sample)) return "auto";
  const words = sample.replace(/`[^`]*`|\([^)]*\)|"[^"]*"/g, "").split(/\s+/);
  const own = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return own > words.filter((word) => /^[a-z]+[,.?!]?$/.test(word)).length ? "rtl" : "auto";
}

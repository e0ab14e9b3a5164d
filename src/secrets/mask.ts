// Hides kept values in text. It guards against accidents, such as `cat` or a verbose log, not against a model that
// sets out to read a value.

const MASK = "[masked secret]";
/** A shorter text turns up by chance, so it is masked only where it stands alone, and never in part. */
const TELLING = 8;
const CUT_AFTER = /^(?:$|[\r\n…*]|\.\.\.)/;
const CUT_BEFORE = /(?:^|[\n…*]|\.\.\.)$/;

/** The value as programs commonly print it. */
function spellings(value: string): string[] {
  const trimmed = value.trim() || value;
  if (trimmed.length < TELLING) return [trimmed];
  // The last group of four depends on what follows the value, such as the newline of `echo`.
  const base64 = Buffer.from(value)
    .toString("base64")
    .replace(/.{2}==$|.{3}=$/, "");
  // Tools number, filter and wrap lines, so each long line of a key counts by itself.
  const lines = [...trimmed.split(/[\r\n]/), ...(base64.match(/.{1,76}/g) ?? [])].map((line) => line.trim());
  const escaped = [JSON.stringify(trimmed).slice(1, -1), encodeURIComponent(trimmed)];
  return [trimmed, ...escaped, base64, ...lines.filter((line) => line.length >= 2 * TELLING)];
}

function maskWhole(text: string, secret: string): string {
  // A mask for each line keeps the line numbers of what follows.
  const mask = secret.replace(/[^\n]+/g, MASK);
  if (secret.length >= TELLING) return text.replaceAll(secret, mask);
  const neighbour = secret.length < TELLING / 2 ? /[^\r\n]/ : /[\p{L}\p{N}_]/u;
  return text.replaceAll(secret, (_found, at: number) =>
    neighbour.test(text.charAt(at - 1) + text.charAt(at + secret.length)) ? secret : mask,
  );
}

/** Masks the secret's start where the text is cut off after it, or its end where the text resumes with it. */
function maskCutOff(text: string, secret: string, part: "start" | "end"): string {
  const seed = part === "start" ? secret.slice(0, TELLING) : secret.slice(-TELLING);
  let masked = "";
  let copied = 0;
  for (let at = text.indexOf(seed), searched = 0; at >= 0; at = text.indexOf(seed, searched)) {
    let [from, to] = [at, at + TELLING];
    if (part === "start") while (to < text.length && text[to] === secret[to - from]) to++;
    else while (from > searched && text[from - 1] === secret[secret.length - 1 - (to - from)]) from--;
    searched = to;
    const isCut =
      part === "start"
        ? CUT_AFTER.test(text.slice(to, to + 3))
        : CUT_BEFORE.test(text.slice(Math.max(0, from - 3), from));
    if (!isCut) continue;
    masked += text.slice(copied, from) + MASK;
    copied = to;
  }
  return masked + text.slice(copied);
}

/** A function that masks these values, in their common encodings too, and their start or end beside a cut. */
export function masker(values: string[]): (text: string) => string {
  const secrets = [...new Set(values.flatMap(spellings))].sort((a, b) => b.length - a.length);
  const cuttable = secrets.filter((secret) => secret.length > TELLING && !secret.includes("\n"));
  return (text) =>
    cuttable.reduce(
      (masked, secret) => maskCutOff(maskCutOff(masked, secret, "start"), secret, "end"),
      secrets.reduce(maskWhole, text),
    );
}

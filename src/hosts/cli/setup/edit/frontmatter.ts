// The lists in an agent file's frontmatter. They are edited in place, so the rest of the file stays as it was written.

const FRONTMATTER = /^---[ \t]*[\r\n][\s\S]*?[\r\n]---/;
const ITEM = /[^\s,"'[\]](?:[^,\r\n"'[\]]*[^\s,"'[\]])?/g;

interface ListField {
  /** The names, whether they stand after the key, in brackets, or on lines that begin with a dash. */
  items: string[];
  /** The file with one more. Undefined if the field is empty, or has a form that is not known here. */
  with(item: string): string | undefined;
  /** The file without the item at this position. */
  without(index: number): string;
}

export function fieldOf(text: string, key: string): ListField | undefined {
  // The key's line, and the lines that belong to it: indented ones, dashes and comments.
  const pattern = new RegExp(`^(${key}[ \\t]*:)(.*(?:(?:\\r\\n?|\\n)(?:[ \\t#\\]]|- ).*)*)`, "m");
  const match = pattern.exec(FRONTMATTER.exec(text)?.[0] ?? "");
  if (!match) return undefined;
  const [, label = "", written = ""] = match;
  const blank = (part: string): string => " ".repeat(part.length);
  const value = written.replace(/(?<=\s)#.*/g, blank);
  const dash = /(?:\r\n?|\n)[ \t]*- +/.exec(value)?.[0];
  const found = [...value.replace(/(?<=[\r\n][ \t]*)- /g, blank).matchAll(ITEM)];
  const last = found.at(-1);
  const start = match.index + label.length;
  const replace = (from: number, to: number, part = ""): string =>
    text.slice(0, start + from) + part + text.slice(start + to);
  return {
    items: found.map(([item]) => item),
    with(item) {
      if (!last || /^\s*[{&*!|>]/.test(value)) return undefined;
      const insert = (at: number, addition: string): string => replace(at, at, addition);
      const end = last.index + last[0].length;
      const restOfLine = /^.*/.exec(value.slice(end))?.[0] ?? "";
      if (dash) return insert(end + restOfLine.length, dash + item);
      // In brackets each item has its own quotes. Without them, quotes go around the whole list.
      return insert(end + Number(value.includes("[") && /^["']/.test(restOfLine)), `, ${item}`);
    },
    without(index) {
      const item = found[index];
      if (!item) return text;
      const isQuoted = /^(["'])\1$/.test(`${value[item.index - 1]}${value[item.index + item[0].length]}`);
      const [from, to] = [item.index - Number(isQuoted), item.index + item[0].length + Number(isQuoted)];
      const before = /(?:,\s*|(?:\r\n?|\n)[ \t]*- +)$/.exec(value.slice(0, from))?.[0];
      return before
        ? replace(from - before.length, to)
        : replace(from, to + (/^,\s*/.exec(value.slice(to))?.[0].length ?? 0));
    },
  };
}

/** Every field, as a list. */
export function fieldsOf(text: string): Record<string, string[] | undefined> {
  const keys = FRONTMATTER.exec(text)?.[0].match(/^\w+(?=[ \t]*:)/gm) ?? [];
  return Object.fromEntries(keys.map((key) => [key, fieldOf(text, key)?.items]));
}

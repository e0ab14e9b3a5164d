// Edits JSON text in place. Comments and layout stay, and removing what was added gives back the text, byte for byte.
import { type Node, parseTree, stripComments } from "jsonc-parser";

/** Sets the value at a path. Undefined removes it, and a list position of -1 appends. */
export interface JsonEdit {
  path: (string | number)[];
  value: unknown;
}

const endOf = ({ offset, length }: Node): number => offset + length;
const lineEndOf = (text: string): string => /\r\n/.exec(text)?.[0] ?? /[\r\n]/.exec(text)?.[0] ?? "\n";
const stepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

/** The property or item. Of two properties with one name, the last counts. */
function memberOf({ type, children = [] }: Node, key: string | number): Node | undefined {
  return type === "array" ? children[Number(key)] : children.findLast((each) => each.children?.[0]?.value === key);
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function laidOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, stepOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

/** The position of the comma after a member, or -1. */
function commaAfter(text: string, member: Node): number {
  const gap = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = endOf(member);
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : -1;
}

function appended(text: string, parent: Node, key: string | number, value: unknown): string {
  const label = parent.type === "array" ? "" : `${JSON.stringify(key)}: `;
  const onNewLine = (indent: string): string => lineEndOf(text) + indent + label + laidOut(text, value, indent);
  const [last, close] = [parent.children?.at(-1), endOf(parent) - 1];
  const head = text.slice(0, close);
  if (!last) {
    const outer = indentAt(text, parent.offset);
    return head + onNewLine(outer + stepOf(text)) + lineEndOf(text) + outer + text.slice(close);
  }
  const isOneLine = !/[\r\n]/.test(head.slice(parent.offset));
  const added = isOneLine ? ` ${label}${JSON.stringify(value)}` : onNewLine(indentAt(text, last.offset));
  // After the last comment, so that it stays beside what it is about.
  const at = head.trimEnd().length;
  if (commaAfter(text, last) >= 0) return `${text.slice(0, at)}${added},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${added}${text.slice(at)}`;
}

function removed(text: string, { children = [] }: Node, member: Node): string {
  const previous = children[children.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const comma = own < 0 && previous ? commaAfter(text, previous) : own;
  const piece = (from: number, to: number): string =>
    comma >= from && comma < to ? text.slice(from, comma) + text.slice(comma + 1, to) : text.slice(from, to);
  const [head, tail] = [piece(0, member.offset), piece(endOf(member), text.length)];
  const tight =
    head.replace(/(?:(?:\r\n?|\n)[ \t]*| )$/, "") +
    (children.length > 1 ? tail : tail.replace(/^(?:\r\n?|\n)[ \t]*(?=[\]}])/, ""));
  // The line break before the member may also end a comment.
  const dataOf = (json: string): string => stripComments(json).replace(/\s/g, "");
  return dataOf(tight) === dataOf(head + tail) ? tight : head + tail;
}

function nested(path: JsonEdit["path"], value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

function edited(text: string, { path, value }: JsonEdit): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return edited(`{}${lineEndOf(text)}${text}`, { path, value });
  let node = root;
  for (const [depth, key] of path.entries()) {
    if (node.type === "null" && value === undefined) return text;
    if (node.type === "null")
      return edited(text, { path: path.slice(0, depth), value: nested(path.slice(depth), value) });
    if (!node.children) throw new Error(`"${path[depth - 1]}" has an unknown form`);
    const member = memberOf(node, key);
    const rest = path.slice(depth + 1);
    if (!member) return value === undefined ? text : appended(text, node, key, nested(rest, value));
    if (value === undefined && rest.length === 0) return removed(text, node, member);
    node = (member.type === "property" && member.children?.[1]) || member;
  }
  const [head, tail] = [text.slice(0, node.offset), text.slice(endOf(node))];
  if (value === undefined) return head + tail.replace(/^(?:\r\n?|\n)/, "");
  return head + laidOut(text, value, indentAt(text, node.offset)) + tail;
}

/** The text after the edits. It must be one that `parseJsonText` reads. */
export function editJsonText(text: string, edits: JsonEdit[]): string {
  return edits.reduce(edited, text);
}

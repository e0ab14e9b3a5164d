// An assistant message as a flat run of paragraphs and lists, without its code.
import { Marked, type Tokens } from "@earendil-works/pi-tui";

export interface ListItem {
  text: string;
  /** What is nested under it. */
  inside: Node[];
}

export type Node = { kind: "text" | "heading"; text: string } | { kind: "list"; items: ListItem[] };

/** Markers that Markdown does not know as a list's: "a)", "(2)", "**B.**", "Option C:". */
const MARKER =
  /^(\*\*)?(?:(?:option|approach|plan|choice) +(?:[a-h]|\d)\b(\*\*)? *[:.)—–-]?|\(?(?:[a-h]|q?\d\d?)[.)])(\*\*)? +/i;
const NAMED = /^(?:\*\*)?(?:option|approach|plan|choice) /i;

function withoutMarker(line: string): string {
  return line.replace(MARKER, (_marker, open, closeEarly, close) => (open && !closeEarly && !close ? "**" : ""));
}

function addItem(nodes: Node[], item: ListItem): void {
  const last = nodes.at(-1);
  if (last?.kind === "list") last.items.push(item);
  else nodes.push({ kind: "list", items: [item] });
}

function addParagraph(nodes: Node[], paragraph: string): void {
  let open: { text: string } | undefined;
  for (const line of paragraph.split("\n").map((each) => each.trim())) {
    if (MARKER.test(line)) {
      open = { text: withoutMarker(line), inside: [] } as ListItem;
      // A numbered question heads its own choices; it is not one of them.
      if (/\?(?: \(.*\))?(?:\*\*)?$/.test(line) && /^(?:\*\*)?q?\d/i.test(line))
        nodes.push(Object.assign(open, { kind: "text" as const }));
      else addItem(nodes, open as ListItem);
    } else if (open && !(line.endsWith("?") && !("kind" in open))) open.text += `\n${line}`;
    else {
      const node: Node = { kind: "text", text: line };
      nodes.push(node);
      open = node;
    }
  }
}

/** A comparison has a choice in each row. */
function tableItems({ header, rows }: Tokens.Table): ListItem[] {
  return rows.map(([name, ...cells]) => {
    const facts = cells.map((cell, column) => `${header[column + 1]?.text}: ${cell.text}`);
    return { text: name?.text ?? "", inside: [{ kind: "text", text: facts.join(", ") }] };
  });
}

function outlineOf(tokens: Tokens.Generic[]): Node[] {
  const nodes: Node[] = [];
  /** The item that a heading such as "Option A" opened. What follows describes it, up to the next question. */
  let section: ListItem | undefined;
  for (const token of tokens) {
    const text: string = token.text ?? "";
    if (token.type === "heading" && NAMED.test(text) && MARKER.test(`${text} `)) {
      section = { text: withoutMarker(`${text} `).trim() || text, inside: [] };
      addItem(nodes, section);
    } else if (token.type === "heading") {
      section = undefined;
      nodes.push({ kind: "heading", text: withoutMarker(text) });
    } else if (section && (token.type === "list" || (token.type === "paragraph" && !text.includes("?")))) {
      section.text += `\n${token.raw.trim()}`;
    } else if (token.type === "paragraph" || token.type === "text") {
      section = undefined;
      addParagraph(nodes, text);
    } else if (token.type === "table" && !section) {
      nodes.push({ kind: "list", items: tableItems(token as Tokens.Table) });
    } else if (token.type === "list") {
      const items = (token as Tokens.List).items.map((item): ListItem => {
        const [first, ...inside] = outlineOf(item.tokens);
        if (first?.kind === "list") return { text: first.items[0]?.text ?? "", inside };
        return { text: first?.text ?? "", inside };
      });
      nodes.push({ kind: "list", items });
    }
  }
  return nodes;
}

export function outline(markdown: string): Node[] {
  return outlineOf(new Marked().lexer(markdown));
}

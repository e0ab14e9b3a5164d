// What a Mermaid source says, as far as is needed to check a drawing of it.

export interface Arrow {
  /** The ends, by the letters of their labels. */
  from: string;
  to: string;
  /** False if it has a head at both ends, or at none. */
  isDirected: boolean;
  label: string;
  /** The shape of its head, such as `>`, `x` or `*`. */
  head: string;
  isDotted: boolean;
}

/** Lines that only style, link or comment. */
const UNDRAWN =
  /^\s*(?:%%|(?:style|linkStyle|classDef|cssClass|click|direction|accTitle|accDescr|rect)\b|class [\w,]+ \w+;?$)/;
const KEYWORDS = new Set(
  `graph flowchart td tb bt lr rl subgraph end statediagram state as classdiagram class erdiagram sequencediagram
  participant actor note over left right of activate deactivate autonumber pie showdata title mindmap timeline section
  gitgraph commit branch checkout switch merge id tag choice fork join o x`.split(/\s+/),
);
/** Letters and digits that are no words: a version, a cross as an arrow's head, and a value that is drawn as a number. */
const SYNTAX: Record<string, RegExp> = { state: /-v2\b/, sequence: /-x/, pie: /: *[\d.]+$/ };
/** A word, an emoji, or a character of a script that has no spaces and so may be wrapped anywhere. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{N}+|\p{Extended_Pictographic}/gu;
const ID = String.raw`[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*`;
const SHAPED_NODE = new RegExp(
  String.raw`(${ID}) ?(?:[[({>]+"([^"]*)"[\])}]+|\(?\[([^\]]*)\]+\)?|\(([^)]*)\)+|\{([^}]*)\}+)`,
  "gu",
);
const ALIAS = /^\s*(?:(?:participant|actor) (\S+) as (.+)|state "([^"]*)" as (\S+).*)$/;
const FLOW_LINK =
  /\s*(<?)(?:(?:--|==|-\.)(?![-=.>]|[ox]\s)([^|>]+?))?([-=.]{2,})(>|[ox](?=[\s|]))?\s*(?:\|([^|]*)\|)?\s*/;
const RELATION = /^\s*(\S+?)\s*("[^"]*")?\s*([<|*o}]*)(--|\.\.)([>|*o{]*)\s*("[^"]*")?\s*([^\s:]+)\s*(?::(.*))?$/;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** A label as it is compared, however it is wrapped. */
export function lettersOf(text: string): string {
  return wordsOf(text).join("");
}

function statementsOf(source: string): string[] {
  const text = source
    .replace(/^\s*---\n.*?\n---\n/s, "")
    .replace(/<\/?(?:br|b|i|em|strong|small|code) ?\/?>|\\n|:::[\w-]+|[&#]\w+;/g, " ");
  return text.split(/;?[ \t]*\n|;\s*$/).filter((line) => !UNDRAWN.test(line));
}

/** The statements with each node as its id alone, and the labels that those ids have. */
function withoutLabels(source: string, hasShapes: boolean): { lines: string[]; labels: Map<string, string> } {
  const labels = new Map<string, string>();
  const keep = (id: string, label = ""): string => {
    labels.set(id, label);
    return id;
  };
  const lines = statementsOf(source).map((line) => {
    const [, id, label, stateLabel, stateId] = ALIAS.exec(line) ?? [];
    if (id ?? stateId) return keep(id ?? stateId ?? "", label ?? stateLabel);
    // Brackets between bars belong to an arrow's label.
    const bare = line.replace(/(?<=[-=.>] ?)\|[^|]*\|/g, (text) => text.replace(/[[\](){}]/g, " "));
    return hasShapes ? bare.replace(SHAPED_NODE, (_, name, a, b, c, d) => keep(name, a ?? b ?? c ?? d)) : line;
  });
  return { lines, labels };
}

/** The words that a drawing must have: all but keywords, and the ids for which a label stands. */
export function wordsToShow(source: string, kind: string): string[] {
  const { lines, labels } = withoutLabels(source, kind === "flowchart" || kind === "mindmap");
  const ids = new Set([...labels.keys()].flatMap(wordsOf));
  const isSyntax = (word: string): boolean => KEYWORDS.has(word) || ids.has(word);
  const said = lines.flatMap((line) => {
    const [start = "", ...texts] = line.replace(SYNTAX[kind] ?? /^/, " ").split(":");
    return [...wordsOf(start).filter((word) => !isSyntax(word)), ...wordsOf(texts.join(" "))];
  });
  return [...said, ...[...labels.values()].flatMap(wordsOf)];
}

function arrow(
  left: string,
  right: string,
  [leftHead = "", rightHead = ""]: (string | undefined)[],
  line: string,
  label: string,
): Arrow {
  const [from, to] = leftHead && !rightHead ? [right, left] : [left, right];
  const head = (rightHead || leftHead).replace("<|", "|>").replace("<", ">");
  return { from, to, isDirected: !leftHead !== !rightHead, label, head, isDotted: line.includes(".") };
}

function flowArrows(statement: string): Arrow[] {
  const parts = statement.split(FLOW_LINK);
  const arrows: Arrow[] = [];
  for (let at = 0; at + 6 < parts.length; at += 6) {
    const [left = "", leftHead, inline, line = "", rightHead, barred, right = ""] = parts.slice(at, at + 7);
    for (const from of left.split("&"))
      for (const to of right.split("&"))
        arrows.push(arrow(from, to, [leftHead, rightHead], line, inline ?? barred ?? ""));
  }
  return arrows;
}

function relationArrows(statement: string, hasHeads: boolean): Arrow[] {
  const [, left, , leftHead, line = "", rightHead, , right = "", label = ""] = RELATION.exec(statement) ?? [];
  return left ? [arrow(left, right, hasHeads ? [leftHead, rightHead] : [], line, label)] : [];
}

/** The arrows of a flowchart, or of a state, class or ER diagram. */
export function arrowsOf(source: string, kind: string): Arrow[] {
  const { lines, labels } = withoutLabels(source, kind === "flowchart");
  const name = (id: string): string => lettersOf(labels.get(id.trim()) ?? id);
  return lines
    .flatMap((line) =>
      kind === "flowchart" ? line.split(";").flatMap(flowArrows) : relationArrows(line, kind !== "er"),
    )
    .map((each) => ({ ...each, from: name(each.from), to: name(each.to) }));
}

/** Whether a subgraph takes in a node that was first named outside all of them. The renderer leaves that node outside. */
export function regroupsNode(source: string): boolean {
  const outside = new Set<string>();
  const inside = new Set<string>();
  let depth = 0;
  for (const line of withoutLabels(source, true).lines.map((each) => each.trim())) {
    const arrows = flowArrows(line);
    const ids = (arrows.length > 0 ? arrows.flatMap(({ from, to }) => [from, to]) : [line]).map((id) => id.trim());
    if (/^subgraph\b/.test(line)) depth++;
    else if (line === "end") depth--;
    else for (const id of ids) if (id && (depth > 0 || !inside.has(id))) (depth > 0 ? inside : outside).add(id);
  }
  return [...inside].some((id) => outside.has(id));
}

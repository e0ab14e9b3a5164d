// Holds a drawing against its source. The renderer drops labels, joins lines and ends arrows at frames, with no warning.
import { diagramKind, type MermaidArt } from "lovely-mermaid";
import { type Arrow, arrowsOf, lettersOf, regroupsNode, wordsOf, wordsToShow } from "./source.ts";
import { wiresOf } from "./trace.ts";

const GRAPHS = ["flowchart", "state", "class", "er"];
/** Syntax that the renderer reads as something else: an arrow with two heads, and the colon of a time or an address. */
const MISREAD: Record<string, RegExp> = { sequence: /<<-/, timeline: /:\S/ };

/** Whether each label stands whole beside a line, as often as the source has it. */
function hasArrowLabels(arrows: Arrow[], { styled }: MermaidArt): boolean {
  const drawn = styled.flat().flatMap(({ role, text }) => (role === "edgeLabel" ? wordsOf(text) : []));
  const counts = Map.groupBy(drawn, String);
  return arrows.flatMap(({ label }) => wordsOf(label)).every((word) => counts.get(word)?.pop());
}

/** Whether the lines join exactly what the source joins, dots show, and only arrows that are alike share a head. */
function hasArrows(arrows: Arrow[], { styled }: MermaidArt): boolean {
  const names = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  // The box of a class or an entity has its name in one row.
  const nameOf = (box: string[]): string | undefined =>
    [box.join(" "), ...box].map(lettersOf).find((name, at) => names.has(name) && (at === 0 || name !== ""));
  const wires = wiresOf(styled).map((wire) => ({
    ...wire,
    tails: wire.tails.map(nameOf),
    heads: wire.heads.map(nameOf),
  }));
  const pairsOf = ({ tails, heads }: (typeof wires)[number]): string[] => {
    if (tails.length > 0 && heads.length > 0) return tails.flatMap((from) => heads.map((to) => `${from}>${to}`));
    const ends = [...tails, ...heads];
    return ends.flatMap((from, at) => ends.toSpliced(at, 1).map((to) => `${from}-${to}`));
  };
  const meant = ({ from, to, isDirected }: Arrow): string[] =>
    isDirected ? [`${from}>${to}`] : [`${from}-${to}`, `${to}-${from}`];
  const dotted = wires.filter(({ hasDots }) => hasDots).flatMap(pairsOf);
  const isUnlike = ({ to, head, label }: Arrow): boolean =>
    label.trim() !== "" || arrows.some((other) => other.to === to && other.head !== head);
  const heads = wires.flatMap((wire) => wire.heads);
  const hasOwnHead = ({ to }: Arrow): boolean =>
    heads.filter((name) => name === to).length >= arrows.filter((each) => each.isDirected && each.to === to).length;
  return (
    // Each pair is counted, since two boxes may have the same name.
    wires.flatMap(pairsOf).sort().join() === arrows.flatMap(meant).sort().join() &&
    arrows
      .filter(({ isDotted }) => isDotted)
      .flatMap(meant)
      .every((pair) => dotted.includes(pair)) &&
    arrows.filter(isUnlike).every(hasOwnHead)
  );
}

/** What is wrong with the drawing, or undefined if it says what the source says. */
export function faultOf(source: string, art: MermaidArt): string | undefined {
  const kind = diagramKind(source) ?? "";
  const text = art.plain.join("\n");
  const shown = new Set(wordsOf(text));
  const arrows = GRAPHS.includes(kind) ? arrowsOf(source, kind) : undefined;
  const isCut = text.split("…").length > source.split("…").length;
  const hasWords = wordsToShow(source, kind).every((word) => shown.has(word));
  if (MISREAD[kind]?.test(source)) return "a line would be misread";
  if (isCut || !hasWords || !hasArrowLabels(arrows ?? [], art)) return "a label would be lost";
  if (kind === "flowchart" && regroupsNode(source)) return "a node would stand outside its group";
  return arrows && !hasArrows(arrows, art) ? "an arrow could be misread" : undefined;
}

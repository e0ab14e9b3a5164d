// Holds a drawing against its source. The renderer drops labels, joins lines and ends arrows at frames, with no warning.
import { diagramKind, type MermaidArt } from "lovely-mermaid";
import { type Arrow, arrowsOf, lettersOf, regroupsNode, wordsOf, wordsToShow } from "./source.ts";
import { wiresOf } from "./trace.ts";

const GRAPHS = ["flowchart", "state", "class", "er"];

/** Whether each label stands whole beside a line, as often as the source has it. */
function hasArrowLabels(arrows: Arrow[], { styled }: MermaidArt): boolean {
  const drawn = styled.flat().flatMap(({ role, text }) => (role === "edgeLabel" ? wordsOf(text) : []));
  const counts = Map.groupBy(drawn, String);
  return arrows.flatMap(({ label }) => wordsOf(label)).every((word) => counts.get(word)?.pop());
}

/** Whether the lines join exactly what the source joins, and no labelled arrow shares its head. */
function hasArrows(arrows: Arrow[], { styled }: MermaidArt): boolean {
  const names = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  // The box of a class or an entity has its name in one row.
  const nameOf = (box: string[]): string | undefined =>
    [box.join(" "), ...box].map(lettersOf).find((name, at) => names.has(name) && (at === 0 || name !== ""));
  const wires = wiresOf(styled).map(({ tails, heads }) => ({ tails: tails.map(nameOf), heads: heads.map(nameOf) }));
  const drawn = wires.flatMap(({ tails, heads }) => {
    if (tails.length > 0 && heads.length > 0) return tails.flatMap((from) => heads.map((to) => `${from}>${to}`));
    const ends = [...tails, ...heads];
    return ends.flatMap((from, at) => ends.toSpliced(at, 1).map((to) => `${from}-${to}`));
  });
  const meant = arrows.flatMap(({ from, to, isDirected }) =>
    isDirected ? [`${from}>${to}`] : [`${from}-${to}`, `${to}-${from}`],
  );
  const heads = wires.flatMap((wire) => wire.heads);
  const hasOwnHead = ({ to }: Arrow): boolean =>
    heads.filter((name) => name === to).length >= arrows.filter((each) => each.isDirected && each.to === to).length;
  return (
    drawn.every((pair) => meant.includes(pair)) &&
    meant.every((pair) => drawn.includes(pair)) &&
    arrows.filter(({ label }) => label.trim()).every(hasOwnHead)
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
  if (isCut || !hasWords || !hasArrowLabels(arrows ?? [], art)) return "a label would be lost";
  if (kind === "flowchart" && regroupsNode(source)) return "a node would stand outside its group";
  return arrows && !hasArrows(arrows, art) ? "an arrow could be misread" : undefined;
}

// The kinds of diagram that models write most come in this one file. The whole of Mermaid comes in some fifty requests,
// which take longer than the drawing, so it is fetched only for the other kinds.
import common, { type MermaidConfig, type MermaidError } from "mermaid/slim";

const registered = common.registerPlugins([
  { id: "flowchart", loader: () => import("@mermaid-js/diagram-flowchart") },
  { id: "sequence", loader: () => import("@mermaid-js/diagram-sequence") },
  { id: "state", loader: () => import("@mermaid-js/diagram-state") },
  { id: "class", loader: () => import("@mermaid-js/diagram-class") },
  { id: "er", loader: () => import("@mermaid-js/diagram-er") },
]);

let count = 0;

/** Resolves to the markup of an SVG. */
export async function renderDiagram(source: string, config: MermaidConfig): Promise<string> {
  const id = `diagram-${++count}`;
  await registered;
  for (const load of [() => common, () => import("mermaid")]) {
    try {
      return (await (await load()).render(id, source, { config })).svg;
    } catch (error) {
      // Each of the two has an error class of its own.
      if ((error as MermaidError).code !== "UNSUPPORTED_DIAGRAM") throw error;
    }
  }
  throw new Error("Its first line names no kind of diagram that Mermaid knows.");
}

// The entry of a bundle of its own, which is built and loaded only when there is a diagram.
import mermaid from "mermaid";

let count = 0;

export async function diagramSvg(source: string, dark: boolean): Promise<string> {
  const config = { securityLevel: "strict", ...(dark && { theme: "dark" as const }) } as const;
  const { svg } = await mermaid.render(`diagram-${++count}`, source, { config });
  return svg;
}

import { fence } from "./document/fence.ts";

export { fence };

const FENCED = /^ {0,3}(?:```|~~~)/m;
const DIAGRAM =
  /^(?:(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)\b|(?:sequenceDiagram|classDiagram|stateDiagram(?:-v2)?|erDiagram) *\n)/;
const HUNK = /^(?:@@ .*@@|diff --git |--- .*\n\+\+\+ )/m;
const TABLE = /^\|? *:?-{3,}:? *\|/m;
const PROSE = /^#{2,6} \S|(?:^| )\*\*\w[^*\n]{0,200}\*\*|(?:^| )`[^`\n]{1,200}`(?:[ .,]|$)/m;
const CODE = /[{};]$|^(?: {4}|\t)|[│─┌└]/m;

function isDiff(text: string): boolean {
  return HUNK.test(text) || (/^\+(?![-+=])/m.test(text) && /^-(?!-)/m.test(text) && !/^[^-+ \n]/m.test(text));
}

/** A preview as Markdown. Models send bare code, diffs and mock-ups too, and those must stay as they were typed. */
export function previewMarkdown(preview: string): string {
  if (HUNK.exec(preview)?.index === 0) return fence(preview, "diff");
  if (FENCED.test(preview)) return preview;
  if (isDiff(preview)) return fence(preview, "diff");
  if (DIAGRAM.test(preview)) return fence(preview, "mermaid");
  return TABLE.test(preview) || (PROSE.test(preview) && !CODE.test(preview)) ? preview : fence(preview);
}

// Mermaid's drawing of a diagram, made safe and legible. It is loaded only when there is a diagram.
import DOMPurify from "dompurify";
import type { MermaidConfig } from "mermaid/slim";
import { withPieValues } from "../../../../core/document/code.ts";
import { colourOf, contrast, hasOwnText, inkFor, over, textGrounds } from "../frame/contrast.ts";
import { renderDiagram } from "./mermaid-kinds.ts";

/** In pixels at a zoom of 100%. A diagram scrolls rather than shrinking its text below this. */
const SMALLEST_TEXT = 11.5;
const LEGIBLE = 4.5;
/** Colours that the model chose. They are nearly always meant for a light page. */
const OWN_COLOURS = /^\s*(?:rect|box) |\bfill *:/m;
/** By default each node is as wide as a long label, so that a row of a few short ones has to scroll. */
const SNUG_NODES = {
  flowchart: { minNodeWidth: 0 },
  state: { minNodeWidth: 0 },
  sequence: { width: 70, height: 36, actorMargin: 20, diagramMarginX: 8 },
};
const NARROWEST_GANTT = 280;

export interface Drawing {
  svg: SVGSVGElement;
  /** It needs a light ground, whatever the page's theme. */
  isLight: boolean;
}

/** Throws if the source cannot be drawn. A gantt chart is laid out for `width` pixels. */
export async function drawDiagram(source: string, dark: boolean, width: number): Promise<Drawing> {
  const isLight = OWN_COLOURS.test(source);
  const config: MermaidConfig = {
    securityLevel: "strict",
    // A theme of the diagram's own could draw its arrows in the colour of the page's ground.
    secure: ["theme", "themeVariables", "themeCSS", "darkMode"],
    ...SNUG_NODES,
    gantt: { useWidth: Math.max(NARROWEST_GANTT, width), fontSize: 12, sectionFontSize: 12, rightPadding: 30 },
    ...(dark && !isLight && { theme: "dark" }),
  };
  const markup = await renderDiagram(withPieValues(source), config);
  const profiles = { svg: true, svgFilters: true };
  const svg = DOMPurify.sanitize(markup, { USE_PROFILES: profiles, RETURN_DOM_FRAGMENT: true })?.querySelector("svg");
  if (!svg) throw new Error("Mermaid drew nothing.");
  if (svg.getAttribute("aria-roledescription") === "gantt") {
    const bars = [...svg.querySelectorAll("rect.task")];
    if (bars.length === 0 || bars.some((bar) => /NaN/.test(bar.outerHTML)))
      throw new Error("It has no task, or one whose dates cannot be read.");
  }
  // A sankey's flows are multiplied with the ground, which leaves nothing of them on a dark one.
  for (const flow of svg.querySelectorAll<SVGElement>("[style*=mix-blend-mode]")) flow.style.mixBlendMode = "normal";
  // Mermaid rounds a pie's shares, and leaves out those under 1%.
  const slice = svg.querySelector("text.slice");
  if (slice?.textContent === "100%" && svg.querySelectorAll(".legend").length > 1) slice.remove();
  if (!svg.hasAttribute("aria-labelledby")) {
    const words = [...svg.querySelectorAll("text")].map((text) => text.textContent);
    svg.setAttribute("aria-label", `Diagram: ${words.join(", ")}`);
  }
  for (const link of svg.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return { svg, isLight };
}

/** A gantt chart has as many dates on its axis however narrow it is. Those that would overlap go. */
function thinDates(svg: SVGSVGElement): void {
  let end = -Infinity;
  for (const date of svg.querySelectorAll<SVGElement>(".grid .tick text")) {
    date.style.fontSize = "12px";
    const { left, right } = date.getBoundingClientRect();
    if (left < end + 6) date.remove();
    else end = right;
  }
}

/** For a drawing that is on screen, over `ground`. Sizes are in rem, so that it follows the zoom. */
export function makeLegible(svg: SVGSVGElement, ground: string): void {
  const { width } = svg.viewBox.baseVal;
  thinDates(svg);
  const scaleOf = (element: SVGGraphicsElement): number => {
    const { a = 1, b = 0 } = element.getScreenCTM() ?? {};
    return Math.hypot(a, b);
  };
  const smallest = [...svg.querySelectorAll<SVGGraphicsElement>("text, tspan")]
    .filter(hasOwnText)
    .map((text) => (Number.parseFloat(getComputedStyle(text).fontSize) * scaleOf(text)) / scaleOf(svg))
    .reduce((least, size) => (size > 0 ? Math.min(least, size) : least), 16);
  const least = (width * SMALLEST_TEXT) / smallest / 16;
  Object.assign(svg.style, {
    display: "block",
    margin: "auto",
    width: "100%",
    height: "auto",
    // The style sheet sets `--fit` to 1 where the whole drawing must be in sight, however small that makes its text.
    minWidth: `calc(${least}rem * (1 - var(--fit, 0)))`,
    maxWidth: `${Math.max(least, width / 16)}rem`,
    maxHeight: "var(--tallest, none)",
  });
  // Arrows cross a sequence diagram's `rect` and `box`, so a dark one is thinned.
  for (const area of svg.querySelectorAll<SVGElement>("rect.rect")) {
    const fill = colourOf(getComputedStyle(area).fill);
    if (inkFor(over(fill, colourOf(ground))) !== inkFor(colourOf(ground))) area.style.fillOpacity = "0.25";
  }
  const faint = textGrounds(svg, colourOf(ground)).filter(
    ([text, under]) => contrast(colourOf(getComputedStyle(text).fill), under) < LEGIBLE,
  );
  for (const [text, under] of faint) text.style.setProperty("fill", inkFor(under), "important");
}

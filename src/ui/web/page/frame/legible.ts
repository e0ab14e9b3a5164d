// Gives black or white ink to the text of a visual that clashes with the theme.
import { type Colour, colourOf, contrast, hasOwnText, inkFor, over, textGrounds } from "./contrast.ts";

/** Where the theme gave one of the two colours, text needs this contrast. */
const LEGIBLE = 3;
/** Where the visual chose both, they may be what the question is about, so only invisible text changes. */
const VISIBLE = 1.4;
const COLOUR = /(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;

/** What lies behind an element's text. Undefined under a picture, whose colours are unknown. */
function groundOf(element: Element | null, grounds: Map<Element | null, Colour | undefined>): Colour | undefined {
  if (!element || grounds.has(element)) return grounds.get(element);
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const [own, behind] = [colourOf(backgroundColor), groundOf(element.parentElement, grounds)];
  const flat = behind ? over(own, behind) : own[3] === 1 ? own : undefined;
  // A gradient counts as the mean of its stops.
  const stops = flat ? (backgroundImage.match(COLOUR) ?? []).map((stop) => over(colourOf(stop), flat)) : [];
  const mean = stops.reduce((sum, stop, index) => sum && over(stop, sum, 1 / (index + 1)), flat);
  grounds.set(element, backgroundImage.includes("url(") ? undefined : mean);
  return grounds.get(element);
}

function repair(): void {
  const { body, documentElement: root } = document;
  if (!body) return;
  for (const element of document.querySelectorAll("[data-pi-ink]")) element.removeAttribute("data-pi-ink");
  const token = (name: string): Colour => colourOf(`hsl(${root.style.getPropertyValue(name)})`);
  const themed = new Set(
    ["--background", "--foreground", "--muted-foreground", "--card", "--muted", "--primary"].map((name) =>
      token(name).join(),
    ),
  );
  const grounds = new Map<Element | null, Colour | undefined>([[null, token("--background")]]);
  const texts = [body, ...body.querySelectorAll("*")].flatMap((element): [Element, Colour | undefined][] => {
    if (element instanceof SVGSVGElement)
      return textGrounds(element, groundOf(element, grounds) ?? token("--background"));
    const hasText =
      element instanceof HTMLElement && (hasOwnText(element) || element.matches("input, textarea, select"));
    return hasText ? [[element, groundOf(element, grounds)]] : [];
  });
  // All is measured before anything changes. An element inherits a repair above it, so it then keeps its colour by name.
  const measured = texts.map(([element, ground]) => {
    const css = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
    const ink = colourOf(css);
    const least = themed.has(ink.join()) || themed.has(ground?.join() ?? "") ? LEGIBLE : VISIBLE;
    return {
      element,
      css,
      repaired: ground && ink[3] > 0 && contrast(ink, ground) < least ? inkFor(ground) : undefined,
    };
  });
  for (const { element, css, repaired } of measured) {
    if (!repaired && !element.parentElement?.closest("[data-pi-ink]")) continue;
    element.setAttribute("data-pi-ink", "");
    (element as HTMLElement).style.setProperty("--pi-ink", repaired ?? css);
  }
}

/** Repairs after each change of the visual or the theme, at most once a frame. */
export function keepLegible(): void {
  let isDue = false;
  const observer = new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      repair();
      observer.takeRecords();
      isDue = false;
    });
  });
  observer.observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["class", "style", "hidden", "open"],
  });
}

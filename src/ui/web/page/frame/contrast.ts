// The model chooses colours without knowing the theme. This finds text that has vanished into its background.

/** Red, green and blue from 0 to 255, and opacity from 0 to 1. */
export type Colour = [number, number, number, number];

const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
const known = new Map<string, Colour>();
const CLEAR: Colour = [0, 0, 0, 0];

/** Any CSS colour. A canvas reads every notation that the browser knows. */
export function colourOf(css: string): Colour {
  if (!pixel || known.has(css)) return known.get(css) ?? CLEAR;
  pixel.clearRect(0, 0, 1, 1);
  // What is no colour, such as "none", leaves this one in place.
  pixel.fillStyle = "transparent";
  pixel.fillStyle = css;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pixel.getImageData(0, 0, 1, 1).data;
  known.set(css, [red, green, blue, alpha / 255]);
  return colourOf(css);
}

export function over(top: Colour, bottom: Colour, opacity = 1): Colour {
  const alpha = top[3] * opacity;
  const mix = (channel: 0 | 1 | 2): number => top[channel] * alpha + bottom[channel] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

function luminance([red, green, blue]: Colour): number {
  const linear = (value: number): number => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** From 1 to 21, as WCAG counts it. */
export function contrast(ink: Colour, ground: Colour): number {
  const [a, b] = [luminance(over(ink, ground)) + 0.05, luminance(ground) + 0.05];
  return Math.max(a / b, b / a);
}

export function inkFor(ground: Colour): "black" | "white" {
  return luminance(ground) > 0.18 ? "black" : "white";
}

export function hasOwnText(element: Element): boolean {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== "");
}

/** Each element of a drawing that holds text, with the colour of the shapes that lie under its middle. */
export function textGrounds(svg: SVGSVGElement, ground: Colour): [SVGElement, Colour][] {
  const shapes: { shape: SVGGeometryElement; box: DOMRect; fill: Colour; opacity: number }[] = [];
  const found: [SVGElement, Colour][] = [];
  for (const element of svg.querySelectorAll<SVGElement>("rect, circle, ellipse, polygon, path, text, tspan")) {
    const box = element.getBoundingClientRect();
    if (element instanceof SVGGeometryElement) {
      const style = getComputedStyle(element);
      const fill = colourOf(style.fill);
      if (fill[3] > 0)
        shapes.push({ shape: element, box, fill, opacity: Number(style.opacity) * Number(style.fillOpacity) });
    } else if (hasOwnText(element)) {
      const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
      const covers = ({ shape, box: { left, right, top, bottom } }: (typeof shapes)[number]): boolean =>
        left <= middle.x &&
        middle.x <= right &&
        top <= middle.y &&
        middle.y <= bottom &&
        shape.isPointInFill(middle.matrixTransform(shape.getScreenCTM()?.inverse()));
      found.push([
        element,
        shapes.filter(covers).reduce((under, { fill, opacity }) => over(fill, under, opacity), ground),
      ]);
    }
  }
  return found;
}

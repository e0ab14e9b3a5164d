// The functions on `window.pi`. They draw with the theme's variables, so a change of theme needs no redraw.
import { amountsOf, percentages } from "./amounts.ts";
import { leastWidth, named, tableCells, textOf } from "./cells.ts";
import { element, styled } from "./element.ts";

type ChartTarget = string | Element;

interface Titled {
  title?: string;
}

interface Datum {
  label: string;
  value: number | string;
  color?: string;
}

function draw(target: ChartTarget, { title }: Titled, content: HTMLElement): void {
  const figure = element("figure", "pi-chart", title && element("figcaption", "", title), content);
  const find = (): Element | null => (typeof target === "string" ? document.querySelector(target) : target);
  const place = (): void => {
    const parent = find();
    if (!parent) throw new Error(`nothing matches "${target}"`);
    parent.replaceChildren(figure);
  };
  // A script may come before the element that it draws in.
  if (!find() && document.readyState === "loading") document.addEventListener("DOMContentLoaded", place);
  else place();
}

/** A colour as it was meant: the theme's variables hold bare HSL triples. Undefined if it is none. */
function colour(given: string | undefined): string | undefined {
  const style = getComputedStyle(document.body ?? document.documentElement);
  const named = String(given).replace(/^(?:--)?([a-z][\w-]*)$/i, "var(--$1)");
  const resolved = (css: string): string =>
    css.replace(
      /var\( *(--[\w-]+) *(?:,([^()]*))?\)/g,
      (_, name, fallback = "") => style.getPropertyValue(name) || fallback,
    );
  return [String(given), `hsl(${named})`].find((css) => CSS.supports("color", resolved(css)));
}

/** Stands in for a chart whose proportions would be wrong. */
function valuesOnly(target: ChartTarget, data: Datum[], options: Titled, cause: string): void {
  const rows = data.map(({ label, value }) =>
    element("tr", "", element("td", "", label), element("td", "pi-number", value)),
  );
  const values = element("table", "pi-table pi-compact", element("tbody", "", rows));
  draw(
    target,
    options,
    element("div", "", values, element("small", "pi-why", `Not drawn as a chart, because ${cause}.`)),
  );
}

export function barChart(
  target: ChartTarget,
  given: Datum[],
  options: Titled & { highlightIndex?: number; showValues?: boolean } = {},
): void {
  const data = named(given, "label", ["value", "color"]);
  const { highlightIndex = -1, showValues = true } = options;
  const amounts = amountsOf(data.map(({ value }) => value));
  if (typeof amounts === "string") {
    valuesOnly(target, data, options, amounts);
    return;
  }
  const low = Math.min(0, ...amounts);
  const span = Math.max(0, ...amounts) - low || 1;
  const rows = data.flatMap((datum, index) => {
    const amount = amounts[index] ?? 0;
    const emphasis = index === highlightIndex ? "pi-strong" : "";
    const bar = styled(element("div", highlightIndex >= 0 && !emphasis ? "pi-bar pi-dim" : "pi-bar"), {
      marginLeft: `${((Math.min(0, amount) - low) / span) * 100}%`,
      width: `${(Math.abs(amount) / span) * 100}%`,
      minWidth: amount === 0 ? "" : "1px",
      background: colour(datum.color) ?? "",
    });
    bar.title = String(datum.value);
    return [
      element("span", `pi-label ${emphasis}`, datum.label),
      element("div", "pi-track", bar),
      element("span", `pi-number ${emphasis}`, showValues && datum.value),
    ];
  });
  draw(target, options, element("div", "pi-bars", rows));
}

/** Each value's share of the whole in percent, or why they make no whole. */
function sharesOf(data: Datum[]): number[] | string {
  const amounts = amountsOf(data.map(({ value }) => value));
  if (typeof amounts === "string") return amounts;
  const negative = data.find((_, index) => (amounts[index] ?? 0) < 0);
  if (negative) return `“${negative.label}” is negative`;
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  return total > 0 ? amounts.map((amount) => (amount / total) * 100) : "the values add up to zero";
}

export function pieChart(
  target: ChartTarget,
  given: Datum[],
  options: Titled & { donut?: boolean; showLegend?: boolean } = {},
): void {
  const data = named(given, "label", ["value", "color"]);
  const shares = sharesOf(data);
  if (typeof shares === "string") {
    valuesOnly(target, data, options, shares);
    return;
  }
  const percents = percentages(shares);
  let end = 0;
  const slices = data.map(({ label, value, color }, index) => {
    const fill = colour(color) ?? `hsl(var(--chart-${(index % 5) + 1}) / ${0.6 ** Math.floor(index / 5)})`;
    const start = end;
    end += shares[index] ?? 0;
    return { label, value, fill, percent: percents[index], stop: `${fill} ${start}% ${end}%` };
  });
  const disc = styled(element("div", options.donut ? "pi-disc pi-donut" : "pi-disc"), {
    backgroundImage: `conic-gradient(${slices.map(({ stop }) => stop).join(", ")})`,
  });
  disc.title = slices.map(({ label, value, percent }) => `${label} ${value} (${percent})`).join(", ");
  disc.setAttribute("role", "img");
  const legend = slices.map(({ label, value, fill, percent }) => {
    const key = styled(element("span", "pi-key"), { background: fill });
    const share = element("small", "pi-number", percent !== value && percent);
    return element("li", "", key, element("span", "pi-label", label), element("span", "pi-number", value), share);
  });
  draw(target, options, element("div", "pi-pie", disc, options.showLegend !== false && element("ul", "", legend)));
}

export function table(
  target: ChartTarget,
  headers: string[],
  rows: unknown[],
  options: Titled & { highlightColumn?: number; striped?: boolean; compact?: boolean } = {},
): void {
  const cell = (tag: string, text: string, column: number): HTMLElement => {
    const content = styled(element("div", "", text), { minWidth: leastWidth(text) });
    return element(tag, column === options.highlightColumn ? "pi-lit" : "", content);
  };
  const [head, ...body] = tableCells(headers ?? [], rows).map((cells, index) =>
    element(
      "tr",
      "",
      cells.map((text, column) => cell(index === 0 ? "th" : "td", text, column)),
    ),
  );
  const classes = ["pi-table", options.striped && "pi-striped", options.compact && "pi-compact"].filter(Boolean);
  draw(target, options, element("table", classes.join(" "), element("thead", "", head), element("tbody", "", body)));
}

export function prosCons(target: ChartTarget, pros: string[], cons: string[], options: Titled = {}): void {
  const side = (name: string, items: string[] = []): HTMLElement => {
    const list = [items].flat().map((item) => element("li", "", textOf(item)));
    return element("div", `pi-${name.toLowerCase()}`, element("strong", "", name), element("ul", "", list));
  };
  draw(target, options, element("div", "pi-tiles", side("Pros", pros), side("Cons", cons)));
}

export function timeline(
  target: ChartTarget,
  steps: { date?: string; title: string; status?: "complete" | "current" | "pending" }[],
  options: Titled = {},
): void {
  const items = named(steps, "title", ["date", "status"]).map(({ date, title, status = "pending" }) =>
    element("li", `pi-${status}`, element("span", "", title), element("small", "", date && `${date} · `, status)),
  );
  draw(target, options, element("ol", "pi-timeline", items));
}

export function metrics(
  target: ChartTarget,
  figures: { label: string; value: string | number; change?: string | number; trend?: string }[],
  options: Titled = {},
): void {
  const tiles = named(figures, "label", ["value", "change", "trend"]).map(({ label, value, change, trend }) => {
    const arrow = trend === "up" ? "↑ " : trend === "down" ? "↓ " : "";
    const movement = (arrow !== "" || change !== undefined) && element("small", "", arrow, change);
    return element("div", "", element("small", "", label), element("span", "pi-figure", value), movement);
  });
  draw(target, options, element("div", "pi-tiles pi-metrics", tiles));
}

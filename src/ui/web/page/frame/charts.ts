// The functions on `window.pi`. They draw with the theme's variables, so a change of theme needs no redraw.
import { element, styled } from "./element.ts";

type Target = string | Element;

interface Titled {
  title?: string;
}

interface Datum {
  label: string;
  value: number | string;
  color?: string;
}

function draw(target: Target, { title }: Titled, content: HTMLElement): void {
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

function amount({ value }: Datum): number {
  const number = Number.parseFloat(String(value).replaceAll(",", ""));
  return Number.isFinite(number) ? number : 0;
}

export function barChart(
  target: Target,
  data: Datum[],
  options: Titled & { highlightIndex?: number; showValues?: boolean } = {},
): void {
  const { highlightIndex = -1, showValues = true } = options;
  const low = Math.min(0, ...data.map(amount));
  const span = Math.max(0, ...data.map(amount)) - low || 1;
  const rows = data.flatMap((datum, index) => {
    const emphasis = index === highlightIndex ? "pi-strong" : "";
    const bar = styled(element("div", highlightIndex >= 0 && !emphasis ? "pi-bar pi-dim" : "pi-bar"), {
      marginLeft: `${((Math.min(0, amount(datum)) - low) / span) * 100}%`,
      width: `${(Math.abs(amount(datum)) / span) * 100}%`,
      background: datum.color ?? "",
    });
    bar.title = String(datum.value);
    return [
      element("span", emphasis, datum.label),
      element("div", "pi-track", bar),
      element("span", `pi-number ${emphasis}`, showValues && datum.value),
    ];
  });
  draw(target, options, element("div", "pi-bars", rows));
}

export function pieChart(
  target: Target,
  data: Datum[],
  options: Titled & { donut?: boolean; showLegend?: boolean } = {},
): void {
  const total = data.reduce((sum, datum) => sum + Math.max(0, amount(datum)), 0) || 1;
  let end = 0;
  const slices = data.map((datum, index) => {
    const share = (Math.max(0, amount(datum)) / total) * 100;
    const colour = datum.color ?? `hsl(var(--chart-${(index % 5) + 1}) / ${0.6 ** Math.floor(index / 5)})`;
    end += share;
    return { label: datum.label, colour, percent: `${Math.round(share)}%`, stop: `${colour} ${end - share}% ${end}%` };
  });
  const disc = styled(element("div", options.donut ? "pi-disc pi-donut" : "pi-disc"), {
    backgroundImage: `conic-gradient(${slices.map(({ stop }) => stop).join(", ")})`,
  });
  disc.setAttribute("role", "img");
  disc.setAttribute("aria-label", slices.map(({ label, percent }) => `${label} ${percent}`).join(", "));
  const legend = slices.map(({ label, colour, percent }) => {
    const key = styled(element("span", "pi-key"), { background: colour });
    return element("li", "", key, element("span", "", label), element("span", "pi-number", percent));
  });
  draw(target, options, element("div", "pi-pie", disc, options.showLegend !== false && element("ul", "", legend)));
}

export function table(
  target: Target,
  headers: string[],
  rows: unknown[][],
  options: Titled & { highlightColumn?: number; striped?: boolean; compact?: boolean } = {},
): void {
  const line = (tag: string, cells: unknown[]): HTMLElement =>
    element(
      "tr",
      "",
      cells.map((cell, column) => element(tag, column === options.highlightColumn ? "pi-lit" : "", String(cell ?? ""))),
    );
  const classes = ["pi-table", options.striped && "pi-striped", options.compact && "pi-compact"].filter(Boolean);
  const body = rows.map((row) => line("td", row));
  const content = [element("thead", "", line("th", headers)), element("tbody", "", body)];
  draw(target, options, element("table", classes.join(" "), content));
}

export function prosCons(target: Target, pros: string[], cons: string[], options: Titled = {}): void {
  const side = (name: string, items: string[] = []): HTMLElement => {
    const list = items.map((item) => element("li", "", item));
    return element("div", `pi-${name.toLowerCase()}`, element("strong", "", name), element("ul", "", list));
  };
  draw(target, options, element("div", "pi-tiles", side("Pros", pros), side("Cons", cons)));
}

export function timeline(
  target: Target,
  steps: { date?: string; title: string; status?: "complete" | "current" | "pending" }[],
  options: Titled = {},
): void {
  const items = steps.map(({ date, title, status = "pending" }) =>
    element("li", `pi-${status}`, element("span", "", title), element("small", "", date && `${date} · `, status)),
  );
  draw(target, options, element("ol", "pi-timeline", items));
}

export function metrics(
  target: Target,
  figures: { label: string; value: string | number; change?: string | number; trend?: string }[],
  options: Titled = {},
): void {
  const tiles = figures.map(({ label, value, change, trend }) => {
    const arrow = trend === "up" ? "↑ " : trend === "down" ? "↓ " : "";
    const movement = (arrow !== "" || change !== undefined) && element("small", "", arrow, change);
    return element("div", "", element("small", "", label), element("span", "pi-figure", value), movement);
  });
  draw(target, options, element("div", "pi-tiles", tiles));
}

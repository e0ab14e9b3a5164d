/** What stands in for something that could not be drawn. */
export function sourceWithError(source: string, message: string): HTMLElement {
  const figure = document.createElement("figure");
  figure.className = "broken";
  figure.append(
    Object.assign(document.createElement("figcaption"), { textContent: message }),
    Object.assign(document.createElement("pre"), { textContent: source, tabIndex: 0 }),
  );
  return figure;
}

import { textOf } from "./cells.ts";

/** An element. Children that are not nodes become text, and those that are absent or false are left out. */
export function element(tag: string, className: string, ...children: unknown[]): HTMLElement {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) {
    if (child !== undefined && child !== null && child !== false)
      node.append(child instanceof Node ? child : textOf(child));
  }
  return node;
}

export function styled(node: HTMLElement, style: Partial<CSSStyleDeclaration>): HTMLElement {
  Object.assign(node.style, style);
  return node;
}

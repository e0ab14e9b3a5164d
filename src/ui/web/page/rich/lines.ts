// Between a drawn document and its source lines.
import type { Block, Lines } from "../../../../core/document/blocks.ts";
import { overlaps } from "../../../../core/document/comments.ts";
import { findRanges } from "../../../../core/document/find.ts";

function lineElements(root: Element): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>("[data-from]")];
}

export function linesOfElement({ dataset }: HTMLElement): Lines {
  return { from: Number(dataset.from), to: Number(dataset.to) };
}

export function span(a: Lines, b: Lines): Lines {
  return { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
}

/** What the line cursor can stand on, in order. */
export function cursorStops(blocks: Block[]): Lines[] {
  const stops = blocks.flatMap((block): Lines[] => {
    const rows = block.kind === "code" ? block.lines : block.kind === "table" ? block.rows : undefined;
    return rows?.map(({ line }) => ({ from: line, to: line })) ?? (block.kind === "gap" ? [] : [block]);
  });
  return stops.filter(({ from }, index) => from > 0 && from !== stops[index - 1]?.from);
}

/** The lines that hold selected text. A selection that only touches the edge of a line does not take it. */
export function selectedLines(root: Element): Lines | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  if (!range?.intersectsNode(root)) return undefined;
  const holdsText = (element: HTMLElement): boolean => {
    if (!range.intersectsNode(element)) return false;
    const part = new Range();
    part.selectNodeContents(element);
    if (element.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (element.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    return part.toString().trim() !== "";
  };
  const elements = lineElements(root);
  const [first, last] = [elements.find(holdsText), elements.findLast(holdsText)];
  return first && last && span(linesOfElement(first), linesOfElement(last));
}

/** Sets an attribute on the elements of these lines and on no others, and returns those elements. */
export function markLines(root: Element, attribute: string, marked: Lines[]): HTMLElement[] {
  for (const element of root.querySelectorAll(`[${attribute}]`)) element.removeAttribute(attribute);
  if (marked.length === 0) return [];
  const found = lineElements(root).filter((element) =>
    marked.some((lines) => overlaps(lines, linesOfElement(element))),
  );
  for (const element of found) element.setAttribute(attribute, "");
  return found;
}

/** Where `query` stands in a drawn line, across its marks and colours. */
export function rangesIn(element: HTMLElement, query: string): Range[] {
  const found = findRanges(element.textContent ?? "", query);
  if (found.length === 0) return [];
  const nodes: Node[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const point = (offset: number): [Node, number] => {
    let rest = offset;
    for (const node of nodes) {
      const length = node.textContent?.length ?? 0;
      if (rest <= length) return [node, rest];
      rest -= length;
    }
    return [element, 0];
  };
  return found.map(([start, end]) => {
    const range = new Range();
    range.setStart(...point(start));
    range.setEnd(...point(end));
    return range;
  });
}

export function matchRanges(root: Element, query: string): Range[] {
  return lineElements(root).flatMap((element) => rangesIn(element, query));
}

/** Scrolls the table or the code that holds a match sideways, if the match is out of sight. */
export function revealSideways(match: Range): void {
  const scroller = match.startContainer.parentElement?.closest(".table, pre");
  if (!scroller) return;
  const [box, { left, right }] = [scroller.getBoundingClientRect(), match.getBoundingClientRect()];
  if (left < box.left || right > box.right) scroller.scrollLeft += (left + right - box.left - box.right) / 2;
}

/** The first drawn line that is in sight, below the search box. */
export function topLine(root: Element): HTMLElement | undefined {
  const edges = [
    root.parentElement?.querySelector(".document-bar")?.getBoundingClientRect().bottom,
    root.closest(".scrolls")?.getBoundingClientRect().top,
  ];
  const top = Math.max(0, ...edges.map((edge) => edge ?? 0));
  return lineElements(root).find((element) => element.getBoundingClientRect().bottom > top + 1);
}

/** Puts the Comment button under a line, and under any comment that it would cover there. */
export function placeOffer(offer: HTMLElement, root: Element, line: Element): void {
  let top = line.getBoundingClientRect().bottom;
  for (const comment of root.querySelectorAll(".comment")) {
    const box = comment.getBoundingClientRect();
    if (box.top < top + offer.offsetHeight + 2 && box.bottom > top) top = box.bottom;
  }
  offer.style.top = `${top - root.getBoundingClientRect().top}px`;
}

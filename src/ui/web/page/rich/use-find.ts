// A search in a document: its query, the match that the cursor is on, and the highlights.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Block } from "../../../../core/document/blocks.ts";
import { findLines } from "../../../../core/document/find.ts";
import { matchRanges } from "./lines.ts";

interface Options {
  body: RefObject<HTMLElement | null>;
  /** A long document always has its box. A short one has none until it is asked for. */
  isLong: boolean;
  /** Changes whenever more of the document is drawn. */
  drawn: number;
  /** Shows all of the document, and gives its blocks. */
  showWhole(): Block[];
  /** Moves the cursor to a match's line, or with none takes it away. */
  goTo(line: number | undefined): void;
}

interface Find {
  input: RefObject<HTMLInputElement | null>;
  isOpen: boolean;
  query: string;
  current: number;
  count: number;
  /** Goes to the first match from the line `start` on. */
  search(query: string, start: number): void;
  step(by: 1 | -1): void;
  open(): void;
  leave(): void;
}

const IDLE = { isAsked: false, query: "", lines: [] as number[], current: 0 };

export function useFind({ body, isLong, drawn, showWhole, goTo }: Options): Find {
  const input = useRef<HTMLInputElement>(null);
  const [{ isAsked, query, lines, current }, setState] = useState(IDLE);

  useLayoutEffect(() => {
    if (isAsked) input.current?.focus();
  }, [isAsked]);

  // Newly drawn text has matches too.
  useEffect(() => {
    // Without highlights, as in Safari before 17.2, the cursor still shows the line.
    if (!query || !body.current || !CSS.highlights) return undefined;
    const found = new Highlight();
    for (const range of matchRanges(body.current, query)) found.add(range);
    CSS.highlights.set("found", found);
    return () => CSS.highlights.delete("found");
  }, [query, drawn]);

  function show(next: Omit<typeof IDLE, "isAsked">): void {
    setState({ isAsked: true, ...next });
    goTo(next.lines[next.current]);
  }

  return {
    input,
    isOpen: isLong || isAsked,
    query,
    current,
    count: lines.length,
    search(sought, start) {
      const found = findLines(showWhole(), sought).flatMap(({ line }) => (line > 0 ? [line] : []));
      show({
        query: sought,
        lines: found,
        current: Math.max(
          0,
          found.findIndex((line) => line >= start),
        ),
      });
    },
    step(by) {
      if (lines.length === 0) return;
      showWhole();
      show({ query, lines, current: (current + by + lines.length) % lines.length });
    },
    open() {
      if (input.current) input.current.focus();
      else setState({ ...IDLE, isAsked: true });
    },
    leave() {
      setState(IDLE);
      body.current?.focus({ preventScroll: true });
    },
  };
}

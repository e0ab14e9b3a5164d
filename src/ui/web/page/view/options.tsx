import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isOwnWords, markedOptions } from "../../../../core/receipt.ts";
import { isSearchable, searchOptions } from "../../../../core/search.ts";
import { WORDS } from "../../../../core/words.ts";
import { partId } from "../state/place.ts";
import { OptionRow } from "./option-row.tsx";
import { commentedOption, type PeekProps, PreviewBody } from "./preview.tsx";
import { Search, TickTools } from "./search.tsx";

/** A long list is drawn this many rows at a time, so that a key costs the same at any length. */
const BATCH = 24;

/** The part of a search's matches to draw. It grows on request, and starts anew around a focus that has left it. */
function useRange(search: string, focus: number): { from: number; to: number; grow(side: "from" | "to"): void } {
  const [, redraw] = useState({});
  const range = useRef({ search, focus: -1, from: 0, to: BATCH });
  if (range.current.search !== search) range.current = { search, focus: -1, from: 0, to: BATCH };
  const { current } = range;
  if (focus >= 0 && focus !== current.focus && (focus < current.from || focus >= current.to)) {
    current.from = Math.max(0, focus - BATCH / 2);
    current.to = focus + BATCH / 2;
  }
  current.focus = focus;
  return {
    from: current.from,
    to: current.to,
    grow(side) {
      current[side] = Math.max(0, current[side] + (side === "to" ? BATCH : -BATCH));
      redraw({});
    },
  };
}

export function Options(props: PeekProps): JSX.Element {
  const { page, at, peeked } = props;
  const { q, question, answer, entry, row } = at;
  const isLong = isSearchable(question);
  const list = useRef<HTMLDivElement>(null);
  const listed = searchOptions(question, answer.search);
  const { from, to, grow } = useRange(answer.search, listed.indexOf(row));
  const drawn = listed.slice(from, to);
  const stop = drawn.includes(row) ? row : drawn[0];
  const marked = new Set(markedOptions(question, entry));
  const opened = page.appearance.isNarrow ? (commentedOption(props) ?? peeked) : undefined;

  // While the cursor is in the search box, no focus scrolls the list to its row.
  useLayoutEffect(() => {
    const box = list.current;
    const active = box?.querySelector<HTMLElement>(".active");
    if (!box || !active) return;
    const lowest = active.offsetTop + active.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(active.offsetTop, Math.max(box.scrollTop, lowest));
  }, [answer.search, row]);

  function scrolled(): void {
    const box = list.current;
    if (box && to < listed.length && box.scrollHeight - box.scrollTop < box.clientHeight * 2) grow("to");
  }

  return (
    <>
      {isLong && <Search page={page} at={at} listed={listed} />}
      {question.multiple && <TickTools page={page} at={at} listed={listed} />}
      <div ref={list} id={partId(q, "list")} class={isLong ? "options long scrolls" : "options"} onScroll={scrolled}>
        {from > 0 && (
          <button type="button" class="tool more" onClick={() => grow("from")}>
            Show earlier options ({from})
          </button>
        )}
        {drawn.map((position) => (
          <Fragment key={position}>
            <OptionRow {...props} position={position} isMarked={marked.has(position)} isStop={position === stop} />
            {position === opened && (
              <div class="preview">
                <PreviewBody page={page} at={at} option={position} />
              </div>
            )}
          </Fragment>
        ))}
        {to < listed.length && (
          <button type="button" class="tool more" onClick={() => grow("to")}>
            Show more options ({listed.length - to})
          </button>
        )}
        {listed.length === 0 && (
          <p class="empty">
            {WORDS.noMatch}.
            {question.freeform &&
              (isOwnWords(question, answer) ? " Your words go as your own answer." : " Your pick stays.")}
          </p>
        )}
      </div>
    </>
  );
}

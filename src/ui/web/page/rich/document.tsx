// A context, a preview or a detail. The first two have line numbers, a line cursor, a search and comments.
import type { JSX } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Block, Lines } from "../../../../core/document/blocks.ts";
import {
  commentsOn,
  type DocumentId,
  linesLabel,
  overlaps,
  passageOf,
  typedComment,
} from "../../../../core/document/comments.ts";
import { findLines } from "../../../../core/document/find.ts";
import { contextBlocks, markdownBlocks, outside, previewBlocks } from "../../../../core/document/index.ts";
import type { Action } from "../../../../core/reduce/step.ts";
import { IS_TOUCH } from "../state/appearance.ts";
import type { Page } from "../state/page.ts";
import { useBookmark } from "./bookmark.ts";
import type { CommentActions } from "./comment.tsx";
import { FindBar } from "./find-bar.tsx";
import {
  cursorStops,
  linesOfElement,
  markLines,
  matchRanges,
  placeOffer,
  rangesIn,
  revealSideways,
  selectedLines,
  span,
} from "./lines.ts";
import { StretchView, stretchesOf } from "./stretch.tsx";

/** One of these is for one text: give it a `key` that changes with the text. */
interface DocumentProps {
  kind: "context" | "preview" | "detail";
  text: string;
  source?: DocumentId;
  page: Page;
}

/** The lines that a comment would be on: from where the selection began to the cursor. */
interface Cursor {
  anchor: Lines;
  at: Lines;
  /** It is scrolled to, with its button. Under a selection that is being dragged, it is not. */
  isSought?: boolean;
}

/** So many stretches are drawn at once, so that the browser's own search finds all of an ordinary plan. */
const EAGER = 4;
/** A shorter text has no search box until `/` asks for one. */
const LONG = 15;
const CONTROLS = "a, button, input, .comment, dialog";

function read({ kind, text, page }: DocumentProps): Block[] {
  if (kind === "context") return contextBlocks(page.form);
  return kind === "preview" ? previewBlocks(text) : outside(markdownBlocks(text));
}

export function DocumentView(props: DocumentProps): JSX.Element {
  const { kind, source, page } = props;
  const [{ blocks, stretches, stops }] = useState(() => {
    const all = read(props);
    return { blocks: all, stretches: stretchesOf(all), stops: cursorStops(all) };
  });
  const body = useRef<HTMLElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const offer = useRef<HTMLButtonElement>(null);
  const [cursor, setCursor] = useState<Cursor>();
  const [find, setFind] = useState({ isOpen: stops.length > LONG, query: "", current: 0 });
  const bookmark = useBookmark(page, source, body);
  const [drawn, setDrawn] = useState(0);
  const onDrawn = useCallback(() => setDrawn((count) => count + 1), []);
  const hits = useMemo(() => findLines(blocks, find.query).filter(({ line }) => line > 0), [blocks, find.query]);
  const selection = cursor && span(cursor.anchor, cursor.at);
  const comments = stops.length > 0 ? commentsOn(page.draft, source) : [];
  const typed = comments.find(({ index }) => index === typedComment(page.draft)?.index);

  const [actions] = useState((): CommentActions => {
    // The keyboard goes back to the text, where a second Enter cannot send.
    const finish = (action: (index: number) => Action): void => {
      const comment = typedComment(page.draft);
      if (!comment) return;
      page.actInPlace(action(comment.index));
      body.current?.focus({ preventScroll: true });
    };
    return {
      edit: (comment) => page.actInPlace({ type: "comment", passage: passageOf(source, comment) }),
      type: (text) => page.actInPlace({ type: "input", field: "comment", text }),
      save: () => finish(() => ({ type: "escape" })),
      remove: () => finish((index) => ({ type: "uncomment", index })),
    };
  });

  function comment(): void {
    if (!selection) return;
    getSelection()?.removeAllRanges();
    setCursor({ anchor: cursor.at, at: cursor.at });
    page.actInPlace({ type: "comment", passage: passageOf(source, selection) });
  }

  /** Typing on selected lines starts their comment, or a new line of the one that is there. */
  function typeComment(key: string): void {
    comment();
    const before = typedComment(page.draft);
    actions.type([before && page.draft.comments[before.index]?.text, key].filter(Boolean).join("\n"));
  }

  function moveTo(at: Lines | undefined, selects: boolean): void {
    if (at) setCursor({ anchor: selects && cursor ? cursor.anchor : at, at, isSought: true });
  }

  function showHit(query: string, found: { line: number }[], current: number): void {
    setFind({ isOpen: true, query, current });
    const line = found[current]?.line;
    if (line)
      moveTo(
        stops.findLast(({ from }) => from <= line),
        false,
      );
    else setCursor(undefined);
  }

  function search(query: string): void {
    const found = findLines(blocks, query).filter(({ line }) => line > 0);
    showHit(
      query,
      found,
      Math.max(
        0,
        found.findIndex(({ line }) => line >= (cursor?.at.from ?? 0)),
      ),
    );
  }

  function step(by: 1 | -1): void {
    if (hits.length > 0) showHit(find.query, hits, (find.current + by + hits.length) % hits.length);
  }

  function openSearch(): void {
    if (input.current) input.current.focus();
    else setFind({ ...find, isOpen: true });
  }

  function leaveSearch(): void {
    setFind({ isOpen: stops.length > LONG, query: "", current: 0 });
    body.current?.focus({ preventScroll: true });
  }

  function keyAction({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
    const by = shiftKey ? -1 : 1;
    if (target instanceof HTMLTextAreaElement)
      return key === "Escape" || (key === "Enter" && !shiftKey && !IS_TOUCH) ? actions.save : undefined;
    if (target === input.current) return { Enter: () => step(by), Escape: leaveSearch }[key];
    if (!(target instanceof Element) || target.closest(CONTROLS)) return undefined;
    const index = stops.findLastIndex(({ from }) => from <= (cursor?.at.to ?? 0));
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: () => moveTo(stops[index + 1], shiftKey),
      ArrowUp: () => moveTo(stops[Math.max(0, index - 1)], shiftKey),
      Home: () => moveTo(stops[0], shiftKey),
      End: () => moveTo(stops.at(-1), shiftKey),
      "/": openSearch,
      Enter: comment,
      Escape: cursor && (() => setCursor(undefined)),
    };
    return keys[key] ?? (selection && /^\S$/u.test(key) ? () => typeComment(key) : undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Safari ends a composition before its Enter arrives, and marks that key with 229 alone.
    if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = stops.length > 0 ? keyAction(event) : undefined;
    if (!action) return;
    event.preventDefault();
    if (!(event.repeat && event.key === "Enter")) action();
  }

  function onClick({ target, shiftKey }: MouseEvent): void {
    if (!(target instanceof Element) || target.closest(CONTROLS) || (!shiftKey && !getSelection()?.isCollapsed)) return;
    const line = target.closest<HTMLElement>("[data-from]");
    const at = line && !line.matches(".is-gap") ? linesOfElement(line) : undefined;
    if (at) actions.save();
    const isAgain = !typed && !shiftKey && at && selection?.from === at.from && selection.to === at.to;
    if (at && !isAgain) moveTo(at, shiftKey);
    else setCursor(undefined);
  }

  useEffect(() => {
    const onSelect = (): void => {
      const lines = body.current && selectedLines(body.current);
      if (lines) setCursor({ anchor: lines, at: { from: lines.to, to: lines.to } });
    };
    const onLeave = ({ target }: Event): void => {
      const isOutside = body.current && !body.current.parentElement?.contains(target as Node);
      if (isOutside && !selectedLines(body.current as Element)) setCursor(undefined);
    };
    document.addEventListener("selectionchange", onSelect);
    document.addEventListener("click", onLeave, true);
    return () => {
      document.removeEventListener("selectionchange", onSelect);
      document.removeEventListener("click", onLeave, true);
    };
  }, []);

  // Marks are set on the elements, so that moving the cursor redraws no text under a selection.
  useLayoutEffect(() => {
    if (!body.current) return;
    markLines(body.current, "data-commented", comments);
    const selected = markLines(body.current, "data-selected", typed ? [typed] : selection ? [selection] : []);
    const atCursor = selected.findLast((element) => cursor && overlaps(linesOfElement(element), cursor.at));
    if (!atCursor || !offer.current) return;
    placeOffer(offer.current, body.current, atCursor);
    if (!cursor?.isSought) return;
    cursor.isSought = false;
    atCursor.scrollIntoView({ block: "nearest" });
    const [match] = selected.flatMap((element) => rangesIn(element, find.query));
    if (match) revealSideways(match);
  });

  useLayoutEffect(() => {
    if (find.isOpen && stops.length <= LONG) input.current?.focus();
  }, [find.isOpen, stops]);

  // Newly drawn text has matches too.
  useEffect(() => {
    // Without highlights, as in Safari before 17.2, the cursor still shows the line.
    if (!find.query || !body.current || !CSS.highlights) return undefined;
    const found = new Highlight();
    for (const range of matchRanges(body.current, find.query)) found.add(range);
    CSS.highlights.set("found", found);
    return () => CSS.highlights.delete("found");
  }, [find.query, drawn]);

  const digits = String(stops.at(-1)?.to ?? "").length;
  const line = cursor?.at.from ?? bookmark ?? -1;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls inside it
    <div class={digits > 0 ? "document numbered" : "document"} style={{ "--digits": digits }} onKeyDown={onKeyDown}>
      {find.isOpen && (
        <FindBar name={kind} inputRef={input} {...find} count={hits.length} onQuery={search} onStep={step} />
      )}
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: its keys are heard above */}
      <article
        ref={body}
        class="markdown"
        aria-label={`Text of the ${kind}`}
        tabIndex={digits > 0 ? 0 : undefined}
        data-reader={digits > 0 || undefined}
        onClick={onClick}
      >
        {stretches.map((stretch, index) => (
          <StretchView
            key={stretch.start}
            stretch={stretch}
            isWanted={index < EAGER || (stretch.line <= line && line <= stretch.nextLine)}
            dark={page.appearance.isDark}
            comments={comments}
            typed={typed?.index}
            actions={actions}
            onDrawn={onDrawn}
          />
        ))}
        {selection && !typed && (
          <button ref={offer} type="button" class="button primary offer" onClick={comment}>
            Comment on {linesLabel(selection).toLowerCase()}
          </button>
        )}
      </article>
    </div>
  );
}

// A context, a preview or a detail. The first two have line numbers, a line cursor, a search and comments.
import type { JSX } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Lines } from "../../../../core/document/blocks.ts";
import { type DocumentId, linesLabel, overlaps, passageOf, typedComment } from "../../../../core/document/comments.ts";
import { markdownBlocks, outside, previewBlocks } from "../../../../core/document/index.ts";
import { annotationsOf } from "../../../../core/document/margin.ts";
import { newLines, nextMark, roundOf } from "../../../../core/document/round.ts";
import { type ContextView, contextViews } from "../../../../core/document/views.ts";
import { IS_TOUCH } from "../state/appearance.ts";
import type { Page } from "../state/page.ts";
import { bookmarkOf, useBookmark } from "./bookmark.ts";
import { commentActions } from "./comment.tsx";
import { FindBar } from "./find-bar.tsx";
import { linesOfElement, markLines, placeOffer, rangesIn, revealSideways, selectedLines, span } from "./lines.ts";
import { StretchView } from "./stretch.tsx";
import { useFind } from "./use-find.ts";
import { type Layout, useViews, ViewBar, type ViewName } from "./views.tsx";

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
  /** How it is scrolled to, once. Under a selection that is being dragged, it is not. */
  scroll?: "nearest" | "center";
}

/** So many stretches are drawn at once, so that the browser's own search finds all of an ordinary plan. */
const EAGER = 4;
/** A shorter text has no search box until `/` asks for one. */
const LONG = 15;
const CONTROLS = "a, button, input, .comment, dialog";

function viewsOf({ kind, text, page }: DocumentProps): [ContextView, ...ContextView[]] {
  if (kind === "context") return contextViews(page.form, page.answering.changedFile);
  return [{ name: "Whole", blocks: () => (kind === "preview" ? previewBlocks(text) : outside(markdownBlocks(text))) }];
}

export function DocumentView(props: DocumentProps): JSX.Element {
  const { kind, source, page } = props;
  const changedFile = kind === "context" ? page.answering.changedFile : undefined;
  const body = useRef<HTMLElement>(null);
  const offer = useRef<HTMLButtonElement>(null);
  const [bookmark] = useState(() => bookmarkOf(page, source));
  const { names, shown, turnTo } = useViews(
    useMemo(() => viewsOf(props), [changedFile]),
    bookmark?.view,
  );
  const { blocks, stretches, stops } = shown;
  useBookmark(page, source, body, bookmark);
  const [cursor, setCursor] = useState<Cursor>();
  const [drawn, setDrawn] = useState(0);
  const onDrawn = useCallback(() => setDrawn((count) => count + 1), []);
  const [actions] = useState(() => commentActions(page, source, () => body.current?.focus({ preventScroll: true })));
  const find = useFind({
    body,
    drawn,
    isLong: stops.length > LONG || (shown.name === "Changes" && (stops.at(-1)?.to ?? 0) > LONG),
    showWhole: () => turnTo("Whole").blocks,
    goTo: (line) => (line ? goTo(turnTo("Whole"), line, "nearest") : setCursor(undefined)),
  });
  const round = kind === "context" && stops.length > 0 ? roundOf(page.form) : undefined;
  const selection = cursor && span(cursor.anchor, cursor.at);
  const annotations = annotationsOf(page.form, page.draft, source, blocks);
  const comments = annotations.flatMap((each) => ("comment" in each ? [each.comment] : []));
  const typed = comments.find(({ index }) => index === typedComment(page.draft)?.index);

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
    if (at) setCursor({ anchor: selects && cursor ? cursor.anchor : at, at, scroll: "nearest" });
  }

  /** A line that is not drawn, such as a blank one, counts as the next that is. */
  function goTo(layout: Layout, line: number, scroll: Cursor["scroll"]): void {
    const at = layout.stops.find(({ to }) => to >= line) ?? layout.stops.at(-1);
    setCursor(at && { anchor: at, at, scroll });
  }

  function toMark(by: 1 | -1): void {
    // The marks between the cursor's line and the drawn line before it all lead to the cursor.
    const before = stops.findLast(({ to }) => to < (cursor?.at.from ?? 0))?.to ?? 0;
    const line = round && nextMark(round, by > 0 ? (cursor?.at.to ?? 0) : before + 1, by);
    if (line) goTo(shown, line, "center");
    body.current?.focus({ preventScroll: true });
  }

  function turn(name: ViewName, line = cursor?.at.from): void {
    const layout = turnTo(name);
    if (line) goTo(layout, line, "center");
  }

  function keyAction({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
    const by = shiftKey ? -1 : 1;
    if (target instanceof HTMLTextAreaElement)
      return key === "Escape" || (key === "Enter" && !shiftKey && !IS_TOUCH && target.id === "comment")
        ? actions.save
        : undefined;
    if (target === find.input.current) return { Enter: () => find.step(by), Escape: find.leave }[key];
    if (!(target instanceof Element) || target.closest(CONTROLS)) return undefined;
    const index = stops.findLastIndex(({ from }) => from <= (cursor?.at.to ?? 0));
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: () => moveTo(stops[index + 1], shiftKey),
      ArrowUp: () => moveTo(stops[Math.max(0, index - 1)], shiftKey),
      Home: () => moveTo(stops[0], shiftKey),
      End: () => moveTo(stops.at(-1), shiftKey),
      "/": find.open,
      "]": round && (() => toMark(1)),
      "[": round && (() => toMark(-1)),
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
    if (at && line?.matches(".is-fold")) turn("Whole", at.from);
    else if (at && !isAgain) moveTo(at, shiftKey);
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
    markLines(body.current, "data-new", round && shown.name === "Whole" ? newLines(round) : []);
    const selected = markLines(body.current, "data-selected", typed ? [typed] : selection ? [selection] : []);
    const atCursor = selected.findLast((element) => cursor && overlaps(linesOfElement(element), cursor.at));
    if (!atCursor || !offer.current) return;
    placeOffer(offer.current, body.current, atCursor);
    if (!cursor?.scroll) return;
    atCursor.scrollIntoView({ block: cursor.scroll });
    cursor.scroll = undefined;
    const [match] = selected.flatMap((element) => rangesIn(element, find.query));
    if (match) revealSideways(match);
  });

  useLayoutEffect(() => {
    if (!changedFile?.text) return;
    setCursor(undefined);
    body.current?.parentElement?.scrollIntoView({ block: "start" });
  }, [changedFile]);

  const digits = String(stops.at(-1)?.to ?? "").length;
  const line = cursor?.at.from ?? bookmark?.line ?? -1;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls inside it
    <div class={digits > 0 ? "document numbered" : "document"} style={{ "--digits": digits }} onKeyDown={onKeyDown}>
      <div class="document-bar">
        {(round || names.length > 1) && (
          <ViewBar
            names={names}
            shown={shown.name}
            onTurn={turn}
            onStep={round && nextMark(round, 0, 1) ? toMark : undefined}
          />
        )}
        {find.isOpen && (
          <FindBar
            name={kind}
            inputRef={find.input}
            {...find}
            onQuery={(query) => find.search(query, cursor?.at.from ?? 0)}
            onStep={find.step}
          />
        )}
      </div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: its keys are heard above */}
      <article
        ref={body}
        class="markdown"
        aria-label={`Text of the ${kind}`}
        tabIndex={digits > 0 ? 0 : undefined}
        data-view={shown.name}
        data-reader={digits > 0 || undefined}
        onClick={onClick}
      >
        {stretches.map((stretch, index) => (
          <StretchView
            key={`${shown.name} ${stretch.start}`}
            stretch={stretch}
            isWanted={index < EAGER || (stretch.line <= line && line <= stretch.nextLine)}
            dark={page.appearance.isDark}
            annotations={annotations}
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

// The context and the visual. In one column a long context starts folded, so that the options are in sight,
// unless it opens on its changes.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hasContext } from "../../../../core/background.ts";
import { contextViews } from "../../../../core/document/views.ts";
import { bookmarkOf } from "../rich/bookmark.ts";
import { DocumentView } from "../rich/document.tsx";
import { Visual } from "../rich/visual.tsx";
import type { Page } from "../state/page.ts";

/** A context is long from this share of the screen's height on. */
const LONG = 0.55;

export function Context({ page }: { page: Page }): JSX.Element {
  const { kind, html } = page.form;
  const text = useRef<HTMLDivElement>(null);
  const [isLong, setLong] = useState(false);
  const [isOpen, setOpen] = useState(page.answering.field === "comment" || bookmarkOf(page) !== undefined);
  const { changedFile } = page.answering;
  useLayoutEffect(() => {
    if (contextViews(page.form, changedFile)[0].name !== "Whole") setOpen(true);
  }, [changedFile]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setLong((text.current?.offsetHeight ?? 0) > innerHeight * LONG));
    if (text.current) observer.observe(text.current);
    return () => observer.disconnect();
  }, []);
  // A command is never out of sight while it can be allowed.
  const canFold = isLong && page.appearance.isNarrow && !kind;

  function toggle(): void {
    setOpen(!isOpen);
    if (isOpen) text.current?.scrollIntoView({ block: "start" });
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="context scrolls" aria-label="Context" tabIndex={0}>
      {hasContext(page.form) && (
        <div class={canFold && !isOpen ? "folded" : undefined} onFocusIn={() => setOpen(true)}>
          <div ref={text}>
            <DocumentView page={page} kind="context" text={page.form.context ?? ""} />
          </div>
        </div>
      )}
      {canFold && (
        <button type="button" class="button fold" aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
      {html && <Visual html={html} appearance={page.appearance} />}
    </section>
  );
}

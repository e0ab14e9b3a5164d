// Where the person was in a document, kept in the tab so that a reload goes back there.
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { attempt } from "../../../../core/attempt.ts";
import { headline } from "../../../../core/background.ts";
import type { DocumentId } from "../../../../core/document/comments.ts";
import type { Page } from "../state/page.ts";
import { linesOfElement, topLine } from "./lines.ts";
import type { ViewName } from "./views.tsx";

/** The first line in sight, and its distance from the top of the screen in pixels. */
interface Bookmark {
  line: number;
  top: number;
  view?: ViewName;
}

function keyOf({ form }: Page, source: DocumentId): string {
  return JSON.stringify(["ask-anywhere bookmark", headline(form), form.context?.length, source]);
}

export function bookmarkOf(page: Page, source?: DocumentId): Bookmark | undefined {
  return attempt(() => JSON.parse(sessionStorage.getItem(keyOf(page, source)) ?? "null") ?? undefined);
}

/** Scrolls to the bookmark, and sets it when the page goes. The caller draws the bookmark's line at once. */
export function useBookmark(
  page: Page,
  source: DocumentId,
  body: RefObject<HTMLElement | null>,
  bookmark?: Bookmark,
): void {
  useEffect(() => {
    const root = body.current;
    if (!root?.matches("[data-reader]")) return undefined;
    const key = keyOf(page, source);
    const line = bookmark && root.querySelector<HTMLElement>(`[data-from="${bookmark.line}"]`);
    if (line) {
      line.style.scrollMarginTop = "0";
      line.scrollIntoView({ block: "start" });
      line.style.scrollMarginTop = `${bookmark.top - line.getBoundingClientRect().top}px`;
      line.scrollIntoView({ block: "start" });
      line.style.scrollMarginTop = "";
    }
    attempt(() => sessionStorage.removeItem(key));
    const keep = (): void => {
      const first = topLine(root);
      if (!first || first === root.querySelector("[data-from]") || root.closest(".folded")) return;
      const kept: Bookmark = {
        line: linesOfElement(first).from,
        top: first.getBoundingClientRect().top,
        view: root.dataset.view as ViewName,
      };
      attempt(() => sessionStorage.setItem(key, JSON.stringify(kept)));
    };
    addEventListener("pagehide", keep);
    return () => removeEventListener("pagehide", keep);
  }, []);
}

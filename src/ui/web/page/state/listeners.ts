// What the document as a whole listens for while it shows a request: keys, focus, links, pasting and dropping.
import { errorText } from "../../../../core/text.ts";
import { IS_NATIVE } from "../net/api.ts";
import { DOCUMENTS, handleKey } from "./keys.ts";
import type { Page } from "./page.ts";
import { TEXT_BOXES } from "./place.ts";

function isIn(target: EventTarget | null, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

/** Whether any of a question shows between the header and the footer. */
function isInSight(card: Element): boolean {
  const { top, bottom } = card.getBoundingClientRect();
  const edge = (selector: string): DOMRect | undefined => document.querySelector(selector)?.getBoundingClientRect();
  return bottom > Math.max(0, edge("header")?.bottom ?? 0) && top < (edge("footer")?.top ?? innerHeight);
}

/**
 * The question that a picture goes to: the one under `target`, or else the focused one. Where several could be meant and
 * that one is out of sight, the person is told, and there is none. A secret takes none, since the model would see it.
 */
function questionFor(page: Page, target: EventTarget | null): number | undefined {
  if (!page.isShowing || isIn(target, "dialog")) return undefined;
  const card = (target instanceof Element && target.closest(".card")) || document.querySelector(".card.current");
  if (!card || (page.isQuestionnaire && !isInSight(card)))
    return void page.answering.tell(
      "The picture was not attached. Click the question that it is for, and add it again.",
    );
  const q = Number(card.getAttribute("data-q"));
  return page.form.questions[q]?.secret ? undefined : q;
}

function paste(page: Page, event: ClipboardEvent): void {
  const { clipboardData: data } = event;
  const target = document.activeElement;
  const text = data?.getData("text/plain") ?? "";
  // Spreadsheets and word processors offer a picture of the copied text as well.
  const files = text !== "" && data?.types.includes("text/html") ? [] : [...(data?.files ?? [])];
  // WebKitGTK names no types for what another program copied, whether that is a picture or text.
  const isUnnamed = !text && data?.types.length === 0;
  const q =
    files.length > 0 || isUnnamed ? questionFor(page, isIn(event.target, TEXT_BOXES) ? event.target : null) : undefined;
  if (q !== undefined && files.length > 0) page.pictures.attach(q, files);
  else if (q !== undefined) void page.pictures.attachClipboard(q);
  else if (
    !text ||
    files.length > 0 ||
    isIn(target, `${TEXT_BOXES}, ${DOCUMENTS}, dialog`) ||
    isIn(event.target, TEXT_BOXES)
  )
    return;
  else if (page.act({ type: "paste", text: text.replaceAll("\r\n", "\n") })) {
    const { focus, field } = page.answering;
    if (!focus?.question.secret || field !== "text") return;
    if (!page.connection.secretElsewhere) page.answering.typeSecret(focus.q, page.answering.secret(focus.q) + text);
  }
  event.preventDefault();
}

function drop(page: Page, event: DragEvent): void {
  const files = event.dataTransfer?.files ?? [];
  // WebKitGTK gives a page no dropped file, only its address as the text of a link.
  const link = />(file:\/\/\/[^<]+)<\/a>$/.exec(event.dataTransfer?.getData("text/html") ?? "")?.[1];
  if (files.length === 0 && !link && isIn(event.target, TEXT_BOXES)) return;
  event.preventDefault();
  const q = files.length > 0 || link ? questionFor(page, event.target) : undefined;
  if (q !== undefined && files.length > 0) page.pictures.attach(q, files);
  else if (q !== undefined && link) page.pictures.attachByAddress(q, link.replaceAll("&amp;", "&"));
}

/** The native window cannot refuse to navigate, so no link is ever left to it. */
function openLink(page: Page, event: Event): void {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href]"));
  const url = (link as Element | undefined)?.getAttribute("href");
  if (typeof url !== "string") return;
  event.preventDefault();
  if (event.type === "click") page.connection.openLink(url).catch((error) => page.answering.tell(errorText(error)));
}

export function listen(page: Page, signal: AbortSignal): void {
  function on<Type extends keyof DocumentEventMap>(
    type: Type,
    listener: (event: DocumentEventMap[Type]) => void,
  ): void {
    document.addEventListener(type, listener, { signal });
  }
  let isTabbing = false;
  on("keydown", (event) => {
    isTabbing = event.key === "Tab";
    handleKey(page, event);
  });
  on("pointerdown", () => {
    isTabbing = false;
  });
  // A press on a row or a button acts at its click. Acting sooner could move the control from under the pointer.
  on("focusin", ({ target }) => {
    if (target instanceof HTMLElement && (isTabbing || target.matches(TEXT_BOXES))) page.arriveAt(target.id);
  });
  on("paste", (event) => event.defaultPrevented || paste(page, event));
  // Left alone, a dropped file would replace the page.
  on("dragover", (event) => {
    if (!isIn(event.target, TEXT_BOXES) || event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  on("drop", (event) => drop(page, event));
  if (IS_NATIVE)
    for (const type of ["click", "auxclick", "contextmenu"] as const) on(type, (event) => openLink(page, event));
}

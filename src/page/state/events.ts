// What the document as a whole listens for: keys, links, pasting and dropping.
import { errorText } from "../../core/text.ts";
import { address, IS_NATIVE, post } from "./api.ts";
import type { Field } from "./field.ts";
import { handleKey } from "./keys.ts";
import type { Page } from "./page.ts";
import { attachPictures } from "./pictures.ts";

function linkOf(event: Event): string | undefined {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href]"));
  return (link as Element | undefined)?.getAttribute("href") ?? undefined;
}

function fieldAt(page: Page, target: EventTarget | null): Field | undefined {
  const card = target instanceof Element ? target.closest<HTMLElement>(".card") : null;
  return card ? page.fields[Number(card.dataset.q)] : page.field;
}

function paste(page: Page, event: ClipboardEvent): void {
  const field = fieldAt(page, event.target);
  const files = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text/plain") ?? "";
  // Spreadsheets and word processors offer a picture of the copied text as well.
  const isDocument = text !== "" && event.clipboardData?.types.includes("text/html");
  if (!field || page.view.dialog || !page.isShowing) return;
  if (files.length > 0 && !isDocument) attachPictures(field, files);
  else if (text && document.activeElement?.matches(".option input")) field.type(text, field.row);
  else return;
  event.preventDefault();
}

export function listen(page: Page): void {
  document.addEventListener("keydown", (event) => handleKey(page, event));
  document.addEventListener("pointerdown", () => page.field?.endShortcut());
  document.addEventListener("paste", (event) => paste(page, event));

  // Left alone, a dropped file would replace the page.
  document.addEventListener("dragover", (event) => {
    if (!(event.target instanceof HTMLTextAreaElement) || event.dataTransfer?.types.includes("Files"))
      event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const files = event.dataTransfer?.files ?? [];
    if (files.length === 0 && event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();
    const field = fieldAt(page, event.target);
    if (field && page.isShowing) attachPictures(field, files);
  });

  // The native window cannot refuse to navigate, so no link is ever left to it.
  if (!IS_NATIVE) return;
  for (const type of ["click", "auxclick", "contextmenu"]) {
    document.addEventListener(type, (event) => {
      const url = linkOf(event);
      if (url === undefined) return;
      event.preventDefault();
      if (type !== "click") return;
      post(address("link"), { url }).catch((error) => page.show({ notice: { message: errorText(error) } }));
    });
  }
}

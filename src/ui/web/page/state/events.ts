// What the document as a whole listens for: keys, links, pasting and dropping.
import { errorText } from "../../../../core/text.ts";
import { address, IS_NATIVE, post } from "./api.ts";
import type { Field } from "./field.ts";
import { handleKey } from "./keys.ts";
import type { Page } from "./page.ts";
import { attachByAddress, attachClipboard, attachPictures } from "./pictures.ts";

function linkOf(event: Event): string | undefined {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href]"));
  return (link as Element | undefined)?.getAttribute("href") ?? undefined;
}

function fieldAt(page: Page, target: EventTarget | null): Field | undefined {
  const card = target instanceof Element ? target.closest<HTMLElement>(".card") : null;
  return card ? page.fields[Number(card.dataset.q)] : (page.field ?? page.fields.at(-1));
}

function paste(page: Page, event: ClipboardEvent): void {
  const field = fieldAt(page, event.target);
  const files = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text/plain") ?? "";
  // Spreadsheets and word processors offer a picture of the copied text as well.
  const isDocument = text !== "" && event.clipboardData?.types.includes("text/html");
  if (!field || page.view.dialog || !page.isShowing) return;
  if (files.length > 0 && !isDocument) attachPictures(field, files);
  else if (event.clipboardData?.types.length === 0) attachClipboard(field);
  else if (text && document.activeElement?.matches(".option input")) field.type(text, field.row);
  else return;
  event.preventDefault();
}

function drop(page: Page, event: DragEvent): void {
  const files = event.dataTransfer?.files ?? [];
  // WebKitGTK gives a page no dropped file, only its address as the text of a link.
  const link = />(file:\/\/\/[^<]+)<\/a>$/.exec(event.dataTransfer?.getData("text/html") ?? "")?.[1];
  if (files.length === 0 && !link && event.target instanceof HTMLTextAreaElement) return;
  event.preventDefault();
  const field = page.isShowing && fieldAt(page, event.target);
  if (field && files.length > 0) attachPictures(field, files);
  else if (field && link) attachByAddress(field, link.replaceAll("&amp;", "&"));
}

export function listen(page: Page): void {
  document.addEventListener("keydown", (event) => handleKey(page, event));
  document.addEventListener("pointerdown", () => page.field?.endShortcut());
  // The hints depend on the control that has the keyboard.
  document.addEventListener("focusin", () => page.changed());
  document.addEventListener("paste", (event) => paste(page, event));

  // Left alone, a dropped file would replace the page.
  document.addEventListener("dragover", (event) => {
    if (!(event.target instanceof HTMLTextAreaElement) || event.dataTransfer?.types.includes("Files"))
      event.preventDefault();
  });
  document.addEventListener("drop", (event) => drop(page, event));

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

// Whatever leans on behaviour that Pi does not promise. test/pi/compat.test.ts holds each against real Pi.
import { type CustomEditor, type ExtensionUIContext, parseArgs } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import { object, parseJson, pipe, safeParse, string } from "valibot";

/**
 * Has Pi report itself to the terminal as blocked on a question (OSC 7501), until the returned function is called.
 * Pi does that only for an open dialog, and the panel may be put away, so an empty overlay stands in. It is taken off
 * the screen at once, since a mounted overlay pads regular mode and stops a switch of TUI mode. The status stays.
 */
export function reportBlocked(ui: ExtensionUIContext, message: string): () => void {
  let close: (() => void) | undefined;
  void ui.custom<void>(
    (_tui, _theme, _keys, done) => {
      close = done;
      return { render: () => [], invalidate: () => {} };
    },
    {
      overlay: true,
      overlayOptions: { nonCapturing: true },
      onHandle: (overlay) => overlay.hide(),
      blocked: { kind: "question", message },
    },
  );
  return () => close?.();
}

/** The method is missing from Pi's `TUI` type. */
function focusedComponent(tui: TUI): Component | null {
  return (tui as TUI & { getFocusedComponent(): Component | null }).getFocusedComponent();
}

/** False while a selector or an extension's dialog has the keyboard. */
export function isInEditor(tui: TUI): boolean {
  const focused = focusedComponent(tui);
  return focused !== null && "getText" in focused && "setText" in focused;
}

/**
 * Pi's own paste key, for a component that stands in the editor's place. Pi exports no reader of the clipboard, so this
 * presses the key in the editor and takes what it would insert there. Call it while the editor has the keyboard.
 */
export function borrowClipboard(tui: TUI): ((insert: (text: string) => void) => void) | undefined {
  const editor = focusedComponent(tui) as Partial<CustomEditor> | null;
  if (!editor?.onPasteImage) return undefined;
  return (insert) => {
    const asker = focusedComponent(tui);
    editor.insertTextAtCursor = (text): void => {
      // This uncovers the method of the editor's class.
      Reflect.deleteProperty(editor, "insertTextAtCursor");
      if (focusedComponent(tui) === asker) insert(text);
      else editor.insertTextAtCursor?.(text);
    };
    editor.onPasteImage?.();
  };
}

/** Whether Pi will send a prompt from its command line. Extensions are not told, so the line is parsed again. */
export function hasStartupPrompt(): boolean {
  const { messages, fileArgs } = parseArgs(process.argv.slice(2));
  return messages.length + fileArgs.length > 0;
}

const ResultText = pipe(string(), parseJson(), object({ status: string(), id: string() }));

/** Moving to a custom message in /tree puts its text in the editor. If that is a result, gives its request's id. */
export function resultIdIn(editorText: string): string | undefined {
  const result = safeParse(ResultText, editorText.split("\n", 1)[0]);
  return result.success ? result.output.id : undefined;
}

/** The markup that Pi puts in a prompt for a text file given as `@path` on the command line. */
export function asAttachment(path: string, text: string): string {
  return `<file name="${path}">\n${text}\n</file>`;
}

/** The text of the first file attached to the prompt whose path ends in `name`. */
export function attachedFile(prompt: string, name: string): string | undefined {
  const files = [...prompt.matchAll(/<file name="([^\n]*)">\n([\s\S]*?)\n<\/file>/g)];
  return files.find(([, path]) => path?.endsWith(name))?.[2];
}

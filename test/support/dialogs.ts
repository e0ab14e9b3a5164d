import { setImmediate as turn } from "node:timers/promises";
import { vi } from "vitest";
import { DialogsSurface } from "../../src/ui/dialogs/index.ts";

/** An RPC host with a person who takes a second over each dialog. It needs a fake clock. */
export function hostOn(store) {
  const host = { dialog: undefined, left: [], warnings: [] };
  const show = (method) => (title, given, options) =>
    new Promise((resolve) => {
      const dialog = { method, title, given, resolve };
      host.dialog = dialog;
      options?.signal?.addEventListener("abort", () => {
        if (host.dialog === dialog) host.dialog = undefined;
        resolve(undefined);
      });
    });
  const ui = {
    select: show("select"),
    input: show("input"),
    editor: show("editor"),
    notify: (text) => host.warnings.push(text),
  };
  host.surface = new DialogsSurface({
    store,
    ui,
    isStopping: async () => false,
    pageOf: async () => undefined,
    onLeft: (_id, reason) => host.left.push(reason),
  });
  host.reply = async (value, ms = 1000) => {
    const { resolve } = host.dialog;
    host.dialog = undefined;
    vi.advanceTimersByTime(ms);
    resolve(value);
    await turn();
  };
  host.choose = (text) => host.reply(host.dialog.given.find((row) => row.includes(text)));
  return host;
}

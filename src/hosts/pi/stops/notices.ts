// Another extension's dialog is a notice in the inbox. Pi tells only its title, and has no way to answer it.
import { noticeForm } from "../../../core/stops/forms.ts";
import { toldIn } from "../branch/told.ts";
import type { Runtime } from "../runtime.ts";
import { Slot } from "./slot.ts";

/** Pi's word of a dialog's end comes after that end, so one of ours must not be taken for another's meanwhile. */
const SETTLE_MS = 150;

/** Returns what the session calls when it closes. */
export function listNotices(runtime: Runtime): () => Promise<void> {
  const { pi, ctx, dialogs, settings } = runtime;
  const slot = new Slot(runtime);
  /** Dialogs that overlap have one start and one end, with the first one's title. */
  let prompt: { title?: string; isListed?: boolean } | undefined;

  function list(): void {
    if (runtime.isOver || !prompt || prompt.isListed || dialogs.isAnyOpen || settings.values.stops === "off") return;
    prompt.isListed = true;
    const [what = "", ...rest] = prompt.title?.trim().split("\n") ?? [];
    const form = noticeForm({
      what: what || "An extension has opened a dialog",
      command: rest.join("\n").trim() || undefined,
      where: ctx.mode === "tui" ? "that Pi's terminal" : "the editor that runs that Pi",
    });
    void slot.open(form, toldIn(ctx.sessionManager.getBranch()));
  }

  const listSoon = (): void => void setTimeout(list, SETTLE_MS).unref();
  dialogs.subscribe(listSoon);
  pi.on("ui_prompt_start", ({ title }) => {
    prompt = dialogs.isAnyOpen ? {} : { title };
    listSoon();
  });
  pi.on("ui_prompt_end", () => {
    prompt = undefined;
    void slot.end({ status: "handed", via: "client" });
  });
  return () => slot.end();
}

// A person at an RPC host's dialogs, who keeps going back to the first of several questions.
import { hostOn } from "../dialogs.ts";

export function atDialogs(store, id) {
  const host = hostOn(store);
  const has = (text) => host.dialog.given.some((row) => row.includes(text));
  const { options } = store.get(id).request.questions[0];

  async function toFirstMenu() {
    while (host.dialog.method !== "select" || !host.dialog.title.startsWith("(1/")) {
      if (host.dialog.method !== "select") await host.reply(undefined);
      else await host.choose(has("Change 1.") ? "Change 1." : "Back");
    }
  }

  return {
    async do({ choose: nth, write, skip, note }) {
      await toFirstMenu();
      if (nth !== undefined && options.length > 0) await host.choose(`${nth + 1}. `);
      if (skip && has("Skip")) await host.choose("Skip");
      if (write && has("Type something")) await host.choose("Type something").then(() => host.reply(write));
      if (note) await host.choose("Note").then(() => host.reply(note));
    },
    async catchUp() {},
    stop: () => host.surface.dispose(),
  };
}

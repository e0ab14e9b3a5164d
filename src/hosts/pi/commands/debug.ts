// /ask-debug: any kind of question, without the model.

import { readCall } from "../../../core/call/read.ts";
import { resultOf } from "../../../core/result.ts";
import { SAMPLES } from "../../../core/samples.ts";
import type { Form } from "../../../core/types.ts";
import type { Runtime, SessionUi } from "../runtime.ts";

export function registerDebug({ pi, dialogs, asker, store, tell, warn }: Runtime, sessionUi: SessionUi): void {
  const samples = new Map(Object.entries(SAMPLES));
  store.subscribe((change) => {
    const item = change.type === "settled" ? store.get(change.id) : undefined;
    if (item?.outcome && item.request.origin.kind === "sample")
      tell(JSON.stringify(resultOf(item.request, item.draft, item.outcome)));
  });
  pi.registerCommand("ask-debug", {
    description: "Open a sample question and show its result",
    getArgumentCompletions: (prefix) =>
      [...samples]
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, { about }]) => ({ value: name, label: name, description: about })),
    async handler(args) {
      const name = args.trim() || (await dialogs.ui.select("Which sample?", [...samples.keys()]));
      if (name === undefined) return;
      const sample = samples.get(name);
      if (!sample) return warn(`There is no such sample. Try one of: ${[...samples.keys()].join(", ")}.`);
      void sessionUi.open(asker.ask(readCall(sample.call).form as Form, { origin: { kind: "sample" } }).id);
    },
  });
}

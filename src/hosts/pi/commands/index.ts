import type { KeyId } from "@earendil-works/pi-tui";
import { headline } from "../../../core/background.ts";
import { brief } from "../../../core/text.ts";
import type { Front, Runtime } from "../runtime.ts";
import { askLast } from "./ask.ts";
import { registerDebug } from "./debug.ts";
import { showDecisions } from "./decisions.ts";
import { showSettings } from "./settings.ts";

export function registerCommands(runtime: Runtime, front: Front): void {
  const { pi, store, settings } = runtime;
  const open = (id?: string): void => {
    if (store.open().length === 0) runtime.tell("No question is waiting. /decisions lists the earlier ones.");
    else if (id && !store.getOpen(id)) runtime.tell(`No open question has the id “${brief(id, 20)}”.`, "warning");
    else void front.open(id);
  };
  pi.registerShortcut(settings.values.shortcut as KeyId, {
    description: "Open the waiting question",
    handler: () => open(),
  });
  pi.registerCommand("question", {
    description: "Open the waiting question",
    getArgumentCompletions: (prefix) =>
      store
        .open()
        .filter(({ request }) => request.id.startsWith(prefix))
        .map(({ request }) => ({ value: request.id, label: request.id, description: brief(headline(request), 100) })),
    handler: async (args) => open(args.trim() || undefined),
  });
  pi.registerCommand("ask", {
    description: "Answer the model's last message in a form",
    handler: () => askLast(runtime, front),
  });
  pi.registerCommand("decisions", {
    description: "Review, change or copy your answers",
    handler: () => showDecisions(runtime, front),
  });
  pi.registerCommand("ask-settings", { description: "Settings for ask_user", handler: () => showSettings(runtime) });
  if (process.env.PI_ASK_USER_DEBUG === "1") registerDebug(runtime, front);
}

import type { KeyId } from "@earendil-works/pi-tui";
import type { Runtime, SessionUi } from "../runtime.ts";
import { registerDebug } from "./debug.ts";
import { showDecisions } from "./decisions.ts";
import { showInbox } from "./inbox.ts";
import { question, questionCompletions } from "./question.ts";

export function registerCommands(runtime: Runtime, sessionUi: SessionUi): void {
  const { pi, settings } = runtime;
  const { queue } = sessionUi;
  pi.registerShortcut(settings.values.shortcut as KeyId, {
    description: "Open the waiting question",
    handler: () =>
      queue.open().length === 0 && queue.elsewhere > 0
        ? showInbox(runtime, sessionUi)
        : question(runtime, sessionUi, ""),
  });
  pi.registerCommand("question", {
    description: "Open the waiting question, or clear one that you answered in chat",
    getArgumentCompletions: (prefix) => questionCompletions(sessionUi, prefix),
    handler: (args) => question(runtime, sessionUi, args),
  });
  pi.registerCommand("inbox", {
    description: "Answer the questions of every session and agent",
    handler: () => showInbox(runtime, sessionUi),
  });
  pi.registerCommand("ask", {
    description: "Answer the model's last message in a form",
    handler: async (args) => (await import("./ask.ts")).askLast(runtime, sessionUi, args),
  });
  pi.registerCommand("decisions", {
    description: "Search, change, pin or copy your answers",
    handler: () => showDecisions(runtime, sessionUi),
  });
  pi.registerCommand("ask-settings", {
    description: "Settings for ask_user",
    handler: async () => (await import("./settings.ts")).showSettings(runtime),
  });
  pi.registerCommand("ask-setup", {
    description: "Connect your other agents and your phone to the inbox",
    handler: async () => (await import("./setup.ts")).runSetup(runtime),
  });
  if (process.env.PI_ASK_USER_DEBUG === "1") registerDebug(runtime, sessionUi);
}

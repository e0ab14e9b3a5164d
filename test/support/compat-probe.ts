// A Pi extension that logs what compat.ts makes of this Pi, to probe.jsonl in ASK_TEST_DIR.
import { appendFileSync } from "node:fs";
import * as compat from "../../src/hosts/pi/compat.ts";

export default function probe(pi) {
  const log = (entry) => appendFileSync(`${process.env.ASK_TEST_DIR}/probe.jsonl`, `${JSON.stringify(entry)}\n`);
  pi.on("input", ({ text }) => log({ prompt: text }));
  pi.on("session_start", (_event, { ui }) => {
    log({ hasStartupPrompt: compat.hasStartupPrompt() });
    ui.setWidget("probe", (tui) => {
      ui.onTerminalInput((data) => {
        if (data !== "?") return undefined;
        log({ isInEditor: compat.isInEditor(tui), resultId: compat.resultIdIn(ui.getEditorText()) });
        return { consume: true };
      });
      return { render: () => [], invalidate() {} };
    });
  });
  let unblock: () => void;
  const commands = {
    block({ ui }) {
      unblock = compat.reportBlocked(ui, "Which?");
    },
    unblock: () => unblock(),
    dialog: ({ ui }) => ui.input("A dialog"),
    result: () => pi.sendMessage({ customType: "late", content: '{"id":"k3f9a2","status":"answered"}', display: true }),
  };
  for (const [name, run] of Object.entries(commands)) pi.registerCommand(name, { handler: async (_, ctx) => run(ctx) });
}

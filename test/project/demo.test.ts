import { test } from "vitest";
import { sandbox } from "../support/pi.ts";
import { ROOT } from "../support/sandbox.ts";

test("the demo walks through every kind of question", async () => {
  const terminal = await sandbox().terminal({ command: [process.execPath, `${ROOT}/demo/run.ts`], rows: 40 });
  const steps = [
    ["1. SQLite", "\r"],
    ["[✓] Unit tests", "\r"],
    ["What should the release", "Speed\r"],
    ["type to narrow", "routes\r"],
    ["│ --- a/src", "\r"],
    [/Ctrl\+T asks[\s\S]*40 writes/, "\x14Why?\r"],
    [/question again[\s\S]*40 writes/, "\r"],
    ["Submit ─", "\r\r\r\r\r"],
    ["1. Go ahead", "\r"],
    ["Since you read it, 2 changes", "\r"],
    ["you chose SQLite", "\r"],
    ["This would send PostgreSQL", "1\r"],
    ["will not go to the model", "made-up\r"],
    ["From ledger · subagent cleaner", "2\r"],
    ["has a visual", "\r"],
    [/resumes me[\s\S]*ledger-storage +Recommended/, "\r"],
  ];
  for (const [shown, keys] of steps) {
    await terminal.panel(shown);
    terminal.type(keys);
    if (keys === "2\r") await terminal.sees(/I was told: .*"Drop it"/s);
  }
  await terminal.sees("room for pictures");
  await terminal.say("/ask");
  await terminal.sees("→ 1. The panel");
});

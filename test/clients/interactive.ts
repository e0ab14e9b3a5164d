// A real client in a real terminal, set up by our `setup`, on the scripted model. It needs scripts/offline.sh.
import { readdirSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { attempt } from "../../src/core/attempt.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";
import { startModel } from "./model.ts";

/** The ids of the processes that were started with this sandbox's environment, such as hooks and daemons. */
export function processesOf(box, pattern = /(?:)/) {
  const read = (pid, name) => attempt(() => readFileSync(`/proc/${pid}/${name}`, "utf8").replaceAll("\0", " ")) ?? "";
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && ` ${read(pid, "environ")}`.includes(` HOME=${box.dir} `))
    .filter((pid) => pattern.test(read(pid, "cmdline")))
    .map(Number);
}

/**
 * `describe(url, box)` gives the client on the model at `url`: `files` in the home folder before `setup`, `env`, `args`,
 * and `ready`, which is on its screen once it takes a prompt, or leads it there.
 * `isMain` tells a tool of the conversation's own requests.
 * `flags` follow `setup NAME`; with null, setup does not run. `ask` is our settings.
 */
export async function startClient(name, describe, { isMain, flags = [], ask = undefined }) {
  expect(Object.keys(networkInterfaces()), "Run this through scripts/offline.sh").toEqual(["lo"]);
  const model = await startModel(isMain);
  const box = sandbox({ ask });
  const { files = {}, env = {}, args = [], ready } = describe(model.url, box);
  Object.assign(box.env, { TMPDIR: box.dir }, env);
  for (const [file, content] of Object.entries(files)) box.write(file, content);
  if (flags) expect(await box.command("setup", name, "--yes", ...flags)).toMatchObject({ code: 0, stderr: "" });

  const program = join(ROOT, ".tools/clients/node_modules/.bin", name);
  const terminal = await box.terminal({ command: [program, ...args], columns: 130, rows: 50 });
  const inbox = new Inbox({ data: join(box.agentDir, "ask-anywhere"), warn: expect.fail });
  inbox.watch();
  box.stops.push(() => {
    inbox.close();
    for (const pid of processesOf(box)) attempt(() => process.kill(pid, "SIGKILL"));
  });
  const soon = (condition) =>
    until(condition, () => `${condition}\nInbox: ${JSON.stringify(inbox.open())}\n${terminal.screen()}`);
  await (typeof ready === "function" ? ready(terminal) : terminal.sees(ready));

  /** The model's next request. It waits for `respond(text, ...calls)`, and has `results`, `result` and `body`. */
  const turn = () => soon(() => model.turns.shift());
  return {
    box,
    terminal,
    /** A viewer in this process, which starts no command. */
    inbox,
    soon,
    turn,
    /** Sends a prompt, and resolves to the request that it causes. */
    async prompt(text) {
      // Codex takes an Enter that follows fast typing as part of a paste.
      (name === "codex" ? terminal.paste : terminal.type)(text);
      await terminal.sees(text.slice(-20));
      // Gemini CLI takes one within 30 ms of a letter for a line break, unless another key came between.
      if (name === "gemini") terminal.press("End");
      terminal.press("Enter");
      // While a thread starts, Codex keeps the text and drops the Enter.
      const isKept = () => terminal.screen().match(/^› .*/gm)?.at(-1) === `› ${text}`;
      if (name === "codex") await soon(() => model.turns.length > 0 || void (isKept() && terminal.press("Enter")));
      return turn();
    },
    /** Waits until so many requests are open, and resolves to them. */
    open: (count) => soon(() => inbox.open().length === count && inbox.open()),
    /** Waits until the request has ended, and resolves to it. */
    ended: ({ request }) => soon(() => inbox.get(request.id)?.outcome && inbox.get(request.id)),
  };
}

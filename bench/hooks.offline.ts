// What our hooks and relays cost the clients, and how soon their dialogs are in the inbox.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { test } from "vitest";
import { hookLine } from "../src/hosts/shared/hooks/line.ts";
import { processesOf, startClient } from "../test/clients/interactive.ts";
import { claude, codex, gemini, opencode } from "../test/clients/terminals.ts";
import { pick } from "../test/support/inbox.ts";
import { sandbox } from "../test/support/pi.ts";
import { median, ms, repeat, timed } from "./figure.ts";
import { report } from "./report.ts";

const ROUNDS = 9;
const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: label }));
const CLIENTS = {
  claude: { title: "Claude Code", describe: claude("default"), tool: "AskUserQuestion", more: { multiSelect: false } },
  gemini: { title: "Gemini CLI", describe: gemini, tool: "ask_user", more: { type: "choice" } },
  opencode: { title: "opencode", describe: opencode, tool: "question", dialog: "Type your own answer" },
  codex: {
    title: "Codex",
    describe: codex,
    tool: "request_user_input",
    more: { id: "db" },
    dialog: "None of the above",
  },
};

const within = (what, value, limit, unit) => ({
  what,
  value: `${value.toFixed(0)} ${unit}`,
  target: `${limit} ${unit}`,
  met: value <= limit,
});

function start(name, flags = []) {
  const { describe, tool } = CLIENTS[name];
  return startClient(name, describe, { isMain: (each) => each.name.startsWith(tool), flags });
}

test.each(Object.keys(CLIENTS))("%s asks", async (name) => {
  const { title, tool, more = {}, dialog = /enter to select/i } = CLIENTS[name];
  const { box, terminal, inbox, prompt, turn, open } = await start(name);
  if (name === "codex") {
    // Only there does its question block.
    (await prompt("hello")).reply();
    await terminal.sees("Worked for");
    terminal.press("BTab");
    await terminal.sees("Plan mode");
  }
  let model = await prompt("go");
  const rounds = await repeat(ROUNDS, async (round) => {
    const question = `Which database for part ${round}?`;
    const asked = performance.now();
    model.respond("", { name: tool, args: { questions: [{ question, header: "Database", options, ...more }] } });
    const [item] = await open(1);
    const listed = performance.now() - asked;
    await terminal.sees(dialog);
    const peaks = processesOf(box, /bin\.js (hook|relay) /).map(
      (pid) => /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1],
    );
    const answered = performance.now();
    const sent = item.request.kind ? terminal.press("Enter") : pick(inbox, item, 1);
    await terminal.loses(dialog);
    const closed = performance.now() - answered;
    [model] = await Promise.all([turn(), sent, open(0)]);
    return { listed, closed, megabytes: (Math.max(...peaks) * 1024) / 1e6 };
  });
  const of = (key) => median(rounds.map((round) => round[key]));
  report([
    within(`${title}: the model's call, to the inbox`, of("listed"), 500, "ms"),
    ...(name !== "gemini" ? [within(`${title}: an answer there, to its dialog closed`, of("closed"), 300, "ms")] : []),
    within(`${title}: peak memory of our waiting process`, of("megabytes"), 60, "MB"),
  ]);
});

test("a hook that has nothing to do", async () => {
  const { env, cwd } = sandbox();
  const input = JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "one", cwd, tool_calls: [] });
  const rounds = await repeat(41, () => ({
    bare: timed(() => spawnSync(process.execPath, ["-e", "0"], { env })),
    hook: timed(() => spawnSync("sh", ["-c", hookLine("claude")], { env, input })),
  }));
  const ratio = median(rounds.map(({ hook, bare }) => hook / bare));
  const value = `${ms(median(rounds.map(({ hook }) => hook)))}, ${ratio.toFixed(2)} times \`node -e 0\``;
  report([{ what: "A hook that has nothing to do, with its shell", value, target: "1.5 times", met: ratio <= 1.5 }]);
});

test("the tokens of a request", async () => {
  async function tokens(flags) {
    const { box, terminal, prompt, turn } = await start("claude", flags);
    (await prompt("go")).respond("", { name: "Bash", args: { command: "echo" } });
    (await turn()).respond("Shall I go on?");
    await terminal.sees("Shall I go on?");
    await terminal.loses("esc to interrupt");
    const { system, tools, messages } = (await prompt("Yes please")).body;
    const name = box.dir.split("ask-").at(-1);
    return encode(JSON.stringify([system, tools, messages]).replaceAll(name, "")).length;
  }
  const added = (await tokens([])) - (await tokens(null));
  report([within("Claude Code: added to its third request by `setup`", added, 0, "tokens")]);
});

test.each(["codex", "opencode"])("the tokens of a request of %s", async (name) => {
  async function tokens(flags) {
    const { box, prompt } = await start(name, flags);
    const { system, instructions, tools, messages, input } = (await prompt("go")).body;
    const said = (messages ?? input).map((message) => message.content ?? message.tools);
    const text = JSON.stringify([system, instructions, tools, said]);
    return encode(text.replaceAll(box.dir.split("ask-").at(-1), "")).length;
  }
  const added = (await tokens([])) - (await tokens(null));
  report([within(`${CLIENTS[name].title}: added to its first request by \`setup\``, added, 0, "tokens")]);
});

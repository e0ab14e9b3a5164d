// Decisions in real Pi: what the model is sent after a compaction and in a new session, /decisions, and the command.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keepSecret } from "../../src/secrets/files.ts";
import { dataDir } from "../../src/system/paths.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { ask, prompted, sandbox } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

const API = { question: "Drop the old API?", options: ["Drop it", "Keep it"] };
const NOTE = `${"The mobile app still calls it. ".repeat(80)}So: until June.`;
const SUMMARY = { text: "They talked." };
const listed = async (box, ...args) => JSON.parse((await box.command("decisions", "--json", ...args)).stdout);
const told = (messages) =>
  messages
    .filter(({ role }) => role === "user")
    .map(textOf)
    .join("\n");
const folder = (box) => join(box.agentDir, "ask-anywhere/decisions");

test("after /compact the model has the answers and assumptions again, also after a resume", async () => {
  const script = [ask({ question: "Which cache?", options: ["Redis", "None"], guess: "Redis" }), SUMMARY, ask(API)];
  const box = sandbox({ script, settings: { compaction: { keepRecentTokens: 1 } } });
  await box.run("-p", "go");
  const terminal = await box.terminal({ args: ["-c"] });
  await terminal.say("go on");
  await terminal.panel("Keep it");
  terminal.type("2\x0e");
  terminal.paste(NOTE);
  terminal.type("\r\r");
  await terminal.sees("Reply 4.");
  expect(told(await box.request(4))).not.toContain("word for word");
  await terminal.say("/compact");
  await until(() => box.entries().some(({ type }) => type === "compaction"));
  await terminal.kill("SIGTERM");
  await box.run("-c", "-p", "next");
  const text = told(box.requests().at(-1).messages);
  expect(text).toContain(
    `- Drop the old API?\n  Answer: Keep it\n  Note: ${NOTE}\n- Which cache?\n  Assumed, not answered by the user: Redis`,
  );

  const [{ id }] = await listed(box, "june");
  expect((await box.command("decisions", "forget", id)).stdout).toBe("Forgotten.\n");
  await box.run("-c", "-p", "next");
  expect(told(box.requests().at(-1).messages)).toMatch(/newest first[^\n]*\n- Which cache/);
});

test("the request that follows a compaction in mid-run has them", async () => {
  const long = { text: "word ".repeat(20_000), tool: "bash", args: { command: "true" } };
  const compaction = { keepRecentTokens: 1, reserveTokens: 110_000 };
  const box = sandbox({ script: [ask({ ...API, guess: "Keep it" }), long, SUMMARY], settings: { compaction } });
  await box.run("-p", "go");
  const [next] = box.requests().filter(({ messages }) => told(messages).includes(SUMMARY.text));
  expect(next.messages.at(-1).role).toBe("toolResult");
  expect(told(next.messages)).toContain("- Drop the old API?\n  Assumed, not answered by the user: Keep it");
});

test("a new session gets only what the person pinned, and with nobody there a result has the earlier choice", async () => {
  const again = ask({ ...API, guess: "Drop it" });
  const { box, terminal } = await prompted({ script: [ask(API), SUMMARY, again] });
  await terminal.panel("Keep it");
  terminal.type("2\r");
  await terminal.sees(SUMMARY.text);
  await box.run("--no-session", "-p", "go");
  const sent = async (n) => (await box.request(n)).map(textOf);
  expect(await sent(3)).toEqual(await sent(1));
  const [first, ...others] = await listed(box);
  const answer = { question: API.question, selected: ["Keep it"] };
  expect([first, others]).toEqual([
    { id: expect.any(String), question: API.question, answer, at: expect.any(String), agent: "pi", pinned: false },
    [],
  ]);
  expect((await box.results(4))[0].answers).toEqual([
    { question: API.question, assumed: ["Drop it"], earlier: { selected: ["Keep it"], at: first.at } },
  ]);

  box.env.PI_SESSION_ID = "a model's shell";
  expect(await box.command("decisions", "pin", first.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Only the person"),
  });
  delete box.env.PI_SESSION_ID;
  expect((await box.command("decisions", "pin", "nothing")).stderr).toContain('No decision has the id "nothing"');
  expect((await listed(box))[0].pinned).toBe(false);

  // The session is now one from before there was a record.
  rmSync(folder(box), { recursive: true });
  await terminal.say("/decisions");
  await terminal.sees(/Drop the old API\? +Keep it/);
  terminal.press("M-p");
  await terminal.sees("Keep it (pinned)");
  terminal.press("Escape");
  await terminal.loses("(pinned)");
  await terminal.say("/new");
  await terminal.sees("New session");
  await terminal.say("go");
  expect(told(await box.request(5))).toMatch(
    /The user pinned.*\n- Drop the old API\? \(\S+\)\n {2}Answer: Keep it\ngo/,
  );
  await terminal.sees("Reply 5.");
  await terminal.say("/decisions");
  await terminal.sees(/other sessions.*\n.*Drop the old API\? +Keep it \(\S+ pi, pinned\)/);
  terminal.press("M-x");
  await terminal.sees("Press it again");
  terminal.press("M-x");
  await terminal.sees("Forgotten.");
  expect(await listed(box)).toEqual([]);
  terminal.press("Escape");
  await terminal.loses("Forgotten.");
  await terminal.say("next");
  expect(told(await box.request(6))).toBe("go\nnext");
});

test("a running session loses a pin that was forgotten elsewhere, at its next prompt", async () => {
  const box = sandbox();
  const record = fillRecord(dataDir(box.agentDir), box.cwd, [decision(1, { pinned: true })]);
  const { prompt, events } = box.rpc();
  prompt("go");
  expect(told(await box.request(1))).toContain("region 1,");
  await until(() => events.some(({ type }) => type === "agent_settled"));
  record.forget(decision(1).id);
  prompt("next");
  expect(told(await box.request(2))).toBe("go\nnext");
});

test("/decisions shows a fork's correction beside this branch's answer, and pins the one that it shows", async () => {
  const { box, terminal } = await prompted({ script: [ask(API), SUMMARY] });
  await terminal.panel("Keep it");
  terminal.type("2\r");
  await terminal.sees(SUMMARY.text);
  const record = fillRecord(dataDir(box.agentDir), box.cwd, []);
  const [own] = record.search().decisions;
  record.put({ ...own, answer: { ...own.answer, selected: ["Drop it"] }, corrected: true }, true);
  await terminal.say("/decisions");
  await terminal.sees(/API\? +Keep it\n.*other sessions.*Drop it \(\S+ pi, pinned\)/s);
  terminal.press("M-p");
  expect(await terminal.sees("Keep it (pinned)")).not.toContain("Drop it");
  expect(record.pinned()).toMatchObject([{ answer: { selected: ["Keep it"] } }]);
});

test("the log says which answer was replaced, and masks what has become a secret since it was recorded", async () => {
  const box = sandbox();
  const data = dataDir(box.agentDir);
  const said = (n, text) => decision(n, { key: "same", question: "Where?", answer: { question: "Where?", text } });
  fillRecord(data, box.cwd, [said(1, "at hunter2_of_old"), said(2, "nowhere")]);
  await keepSecret(data, "hunter2_of_old");
  expect((await box.command("decisions", "--markdown")).stdout).toContain(
    "- **Where?** nowhere\n- **Where?** at \\[masked secret\\] (since answered anew)",
  );
});

import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { keepSecret } from "../../src/secrets/files.ts";
import { sandbox } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";
import { dice, randomSecret, spell } from "../support/spellings.ts";

const VALUE = "sk-live-9f8e7d6c5b4a3210fedcba";
const MASK = "[masked secret]";
const keep = (box, value = VALUE) => keepSecret(join(box.agentDir, "ask-anywhere"), value);
const bash = (command) => ({ tool: "bash", args: { command } });

test("what tools print of a secret reaches neither the model nor the session", async () => {
  const box = sandbox();
  const path = await keep(box);
  const steps = [
    bash(`echo "key=$(cat ${path})"`),
    { tool: "read", args: { path } },
    bash(`cat ${path} >&2; exit 1`),
    bash(`base64 ${path}`),
    // Pi keeps a second copy of a long output in the result's details.
    bash(`seq 3000; cat ${path}`),
    // Pi keeps the last 50 KB of this line, which start inside the value.
    bash(`cat ${path}; printf ' %.0s' $(seq 51179); printf x`),
  ];
  box.write("script.json", steps);
  box.env.TMPDIR = box.dir;
  await box.run("-p", "go");
  const results = (await box.request(steps.length + 1)).filter(({ role }) => role === "toolResult").map(textOf);
  expect(results.map((text) => text.includes(MASK))).toEqual(steps.map(() => true));
  expect(results[0]).toContain(`key=${MASK}`);
  for (const stored of [box.read("requests.jsonl"), readFileSync(box.sessionFiles()[0], "utf8")]) {
    for (const part of [VALUE.slice(0, 12), VALUE.slice(-12), btoa(VALUE).slice(0, 16)])
      expect(stored).not.toContain(part);
  }
});

test("the output of the person's own command is masked on its way to the model", async () => {
  const box = sandbox();
  const terminal = await box.terminal();
  await terminal.say(`!cat ${await keep(box)}`);
  await terminal.sees(VALUE);
  await terminal.loses("Running");
  await terminal.say("go");
  const sent = JSON.stringify(await box.request(1));
  expect([sent.includes(MASK), sent.includes(VALUE)]).toEqual([true, false]);
});

test.each([1, 2])("no request has a value, over random spellings, summaries and resumes (seed %i)", async (seed) => {
  const roll = dice(seed);
  const extensions = [join(import.meta.dirname, "../support/stand-ins/messenger.ts")];
  const box = sandbox({ extensions, settings: { compaction: { keepRecentTokens: 1 } } });
  const value = randomSecret(roll);
  const path = await keep(box, value);
  const pieces = [];
  const spelt = () => {
    const { text, piece } = spell(value, roll);
    pieces.push(JSON.stringify(piece).slice(1, -1));
    return text;
  };
  box.write("project/AGENTS.md", `The key is ${spelt()}`);
  await box.run("-p", `@${box.write("project/.env", `KEY=${spelt()}`)}`, "go");
  const summaries = [{ type: "compact" }, { type: "prompt", message: "/summarize" }];
  for (const [round, summary] of [summaries[seed % 2], summaries[1 - (seed % 2)], summaries[roll(2)]].entries()) {
    const { send, events, child } = box.rpc(["-c"]);
    const done = async (command, type = "response") => {
      events.length = 0;
      send(command);
      expect((await until(() => events.find((event) => event.type === type))).error).toBeUndefined();
    };
    await done({ type: "bash", command: `cat ${box.write("out.txt", spelt())}` });
    if (round === seed - 1) rmSync(path);
    await done({ type: "prompt", message: `/tell ${spelt()}` });
    for (const message of [`see ${spelt()}`, "go on"]) await done({ type: "prompt", message }, "agent_settled");
    const before = box.requests().length;
    await done(summary);
    expect(JSON.stringify((await box.request(before + 1)).filter(({ role }) => role === "user"))).toContain(MASK);
    child.kill();
    await once(child, "close");
  }
  const sent = box.read("requests.jsonl");
  expect(pieces.filter((piece) => sent.includes(piece))).toEqual([]);
});

test("a call that would put the mask into a file is stopped, and an edit around it is not", async () => {
  const edit = (path, oldText, newText) => ({ tool: "edit", args: { path, edits: [{ oldText, newText }] } });
  const script = [
    { tool: "write", args: { path: ".env", content: `KEY=${MASK}\nPORT=2\n` } },
    edit(".env", "PORT=1", `COPY=${MASK}`),
    bash(`echo 'KEY=${MASK}' > .env`),
    edit(".env", "PORT=1", "PORT=2"),
    edit("manual.md", "It says", `${MASK} or`),
  ];
  const box = sandbox({ script });
  await keep(box);
  box.write("project/.env", `KEY=${VALUE}\nPORT=1\n`);
  box.write("project/manual.md", `It says ${MASK}`);
  await box.run("-p", "go");
  const results = (await box.request(6)).filter(({ role }) => role === "toolResult").map(textOf);
  expect(results.map((text) => text.includes("would destroy the real value"))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  expect(box.read("project/.env")).toBe(`KEY=${VALUE}\nPORT=2\n`);
  expect(box.read("project/manual.md")).toBe(`${MASK} or ${MASK}`);
});

test("Pi deletes a day-old secret at its start, and another when its day ends", async () => {
  const box = sandbox();
  const [old, ageing, fresh] = [await keep(box), await keep(box), await keep(box)];
  const leave = (path, seconds) => utimesSync(path, new Date(), Date.now() / 1000 - 86_400 + seconds);
  leave(old, -1);
  leave(ageing, 8);
  await box.terminal();
  await until(() => !existsSync(old));
  await until(() => !existsSync(ageing));
  expect(existsSync(fresh)).toBe(true);
});

test("a guess for a secret is never assumed", async () => {
  const box = sandbox({ script: [{ ask: { questions: [{ question: "Key?", secret: true, guess: "sk-made-up" }] } }] });
  await box.run("--no-session", "-p", "go");
  expect((await box.results(2))[0].answers).toEqual([{ question: "Key?", unanswered: true }]);
});

test("a secret typed in the panel is in its file and nowhere else, also after the model prints it", async () => {
  const print = bash('cat "$PI_CODING_AGENT_DIR"/ask-anywhere/secrets/*');
  const box = sandbox({ script: [{ ask: { questions: [{ question: "Key?", secret: true }] } }, print] });
  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel("Key?");
  terminal.type(`${VALUE}\r`);
  const [{ answers }] = await box.results(2);
  expect(textOf((await box.request(3)).at(-1))).toBe(MASK);
  const holding = readdirSync(box.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => readFileSync(path, "utf8").includes(VALUE));
  expect(holding).toEqual([answers[0].secret]);
});

/** Types without a pause while the command cancels the request, and then types `rest`. */
async function typingThroughCancel(question, rest) {
  const box = sandbox({ script: [{ ask: { questions: [question] } }] });
  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel(question.question);
  const [{ id }] = await box.listed(1);
  const cancelling = box.command("cancel", id);
  await until(() => {
    terminal.type("zq");
    return terminal.screen().includes("Reply 2.");
  });
  terminal.type(rest);
  await cancelling;
  return { box, terminal };
}

test("the rest of an ordinary answer waits in Pi's editor, and its Enter sends no message", async () => {
  const { box } = await typingThroughCancel({ question: "Which name?" }, " and\r\r\r more\r");
  expect(textOf((await box.request(3)).at(-1))).toMatch(/^(z?qz?)* ?and more$/);
});

test("the rest of a secret is dropped when its request ends while it is typed", async () => {
  const { box, terminal } = await typingThroughCancel({ question: "Which token?", secret: true }, "zq\r");
  // Only a pause ends the dropping.
  await sleep(1500);
  await terminal.say("go on");
  expect(textOf((await box.request(3)).at(-1))).toBe("go on");
});

// Real opencode with our plugin. A start takes long, so each test goes through many waits.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { setup } from "../../src/hosts/opencode/setup.ts";
import { pick, picking } from "../support/inbox.ts";
import { noise } from "../support/pictures.ts";
import { ROOT } from "../support/sandbox.ts";
import { processesOf, startClient } from "./interactive.ts";
import { opencode } from "./terminals.ts";

const isMain = ({ name }) => name === "question";
const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Use ${label}` }));
const ask = (question) => ({ name: "question", args: { questions: [{ question, header: "DB", options }] } });
const bash = (command) => ({ name: "bash", args: { command, description: "Make a file" } });
const DIALOG = "Type your own answer";

test("questions, approvals and replies are answered in either place", async () => {
  const client = await startClient("opencode", opencode, { isMain, flags: ["--approvals"] });
  const { box, terminal, inbox, open, ended, soon } = client;
  const send = (item, replacement, intent = "send") =>
    inbox.submit(item.request.id, { intent, via: "phone", replacement });
  let turn = await client.prompt("store the orders");
  expect(JSON.stringify(turn.body)).not.toMatch(/ask_user|ask-anywhere/);

  // The inbox wins.
  turn.respond("The orders need a home.", ask("Which database?"));
  let [item] = await open(1);
  expect(item).toMatchObject({
    source: { agent: "opencode", cwd: box.cwd },
    request: { reason: { said: "The orders need a home.", prompt: "store the orders" } },
  });
  await terminal.sees(DIALOG);
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "keep it small" }))).toEqual({ state: "sent" });
  turn = await client.turn();
  expect(turn.result).toContain('"Which database?"="SQLite, Note: keep it small"');
  await terminal.loses(DIALOG);

  // Two calls at once. The dialog wins the first, although the relay hears the inbox's answer as well.
  turn.respond("", ask("For orders?"), ask("For logs?"));
  const both = await open(2);
  expect(both.map(({ request }) => request.reason.said)).toEqual([undefined, undefined]);
  await terminal.sees(DIALOG);
  const shown = both.find(({ request }) => terminal.screen().includes(request.questions[0].question));
  const other = both.find((each) => each !== shown);
  const [relay] = processesOf(box, /relay opencode/);
  process.kill(relay, "SIGSTOP");
  terminal.press("Enter");
  await terminal.sees(other.request.questions[0].question);
  const late = pick(inbox, shown, 1);
  process.kill(relay, "SIGCONT");
  expect(await late).toMatchObject({ state: "refused", message: expect.stringContaining("own dialog") });
  expect((await ended(shown)).outcome).toMatchObject({ via: "client", replacement: { answers: [{ picks: [0] }] } });
  expect(await pick(inbox, other, 1)).toEqual({ state: "sent" });
  turn = await client.turn();
  expect(turn.results.slice(-2)).toContainEqual(
    expect.stringContaining(`"${shown.request.questions[0].question}"="PostgreSQL"`),
  );

  // An approval is allowed, denied with a reason, and allowed in the dialog.
  turn.respond("", bash("touch allowed"));
  [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "approval", command: "touch allowed" });
  expect(await pick(inbox, item, 0)).toEqual({ state: "sent" });
  (await client.turn()).respond("", bash("touch denied"));
  [item] = await open(1);
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "not that name" }))).toEqual({ state: "sent" });
  turn = await client.turn();
  expect(turn.result).toContain("not that name");
  expect(["allowed", "denied"].map((name) => existsSync(join(box.cwd, name)))).toEqual([true, false]);
  turn.respond("", { name: "write", args: { filePath: join(box.cwd, "notes.txt"), content: "hello\n" } });
  [item] = await open(1);
  expect(item.request.command).toMatch(/notes\.txt.*\+hello/s);
  await terminal.sees(/Permission required.*Edit notes\.txt/s);
  terminal.press("Enter");
  expect((await ended(item)).outcome).toMatchObject({ via: "client", replacement: { answers: [{ picks: [0] }] } });

  // A denial beside a second prompt ends the turn before the model reads its reason, so the inbox asks how to go on.
  (await client.turn()).respond("", bash("touch twice"), bash("touch twice"));
  [item] = await open(2);
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "not twice" }))).toEqual({ state: "sent" });
  item = await soon(() => inbox.open().find(({ request }) => request.kind === "reply"));
  expect(await send(item, withAnswer(emptyDraft(item.request), 0, { text: "once" }))).toEqual({ state: "sent" });
  turn = await client.turn();
  expect(turn.results.slice(-2).join()).toContain("not twice");

  // Esc.
  turn.respond("", ask("Still there?"));
  [item] = await open(1);
  await terminal.sees(new RegExp(`Still there\\?.*${DIALOG}`, "s"));
  terminal.press("Escape");
  expect((await ended(item)).outcome).toMatchObject({ status: "cancelled", via: "client" });

  // A reply arrives as a user message, with its picture, and stays with the agent that asked. It outlasts /compact.
  await terminal.sees("Build · m scripted");
  await terminal.loses("esc interrupt");
  terminal.press("Tab");
  await terminal.sees("Plan · m scripted");
  (await client.prompt("now plan")).respond("I have a plan. What should the table be called?");
  [item] = await open(1);
  expect(item.request.kind).toBe("reply");
  await terminal.sees("table be called?");
  await terminal.loses("esc interrupt");
  terminal.type("/compact");
  await terminal.sees("Compact session");
  terminal.press("Enter");
  await terminal.sees(/▣ +Compaction · m · \d/);
  await terminal.loses("esc interrupt");
  const images = [join(box.dir, "sketch.png")];
  writeFileSync(images[0], noise(20, 20, 1).get_bytes());
  expect(await send(item, withAnswer(emptyDraft(item.request), 0, { text: "orders_v2", images }))).toEqual({
    state: "sent",
  });
  turn = await client.turn();
  expect(turn.body.messages.at(-1).role).toBe("user");
  expect(JSON.stringify(turn.body.messages.at(-1))).toMatch(/orders_v2.*Plan Mode/is);
  expect(turn.pictures).toBe(1);

  // A message in the terminal ends a reply.
  turn.respond("Shall I go on?");
  [item] = await open(1);
  turn = await client.prompt("yes, go on");
  expect((await ended(item)).outcome).toMatchObject({ status: "handed" });

  // So does /undo, after which it would answer something else.
  turn.respond("Shall I drop the table?");
  [item] = await open(1);
  await terminal.sees("Shall I drop the table?");
  await terminal.loses("esc interrupt");
  terminal.press("C-x", "u");
  expect((await ended(item)).outcome).toMatchObject({ status: "withdrawn" });
  await terminal.sees("1 message reverted");
  turn = await client.prompt(", but keep the table");

  // A relay that is killed leaves the dialog working, and the next event starts another.
  turn.respond("", ask("Without us?"));
  await Promise.all([open(1), terminal.sees(DIALOG)]);
  process.kill(relay, "SIGKILL");
  await soon(() => !processesOf(box).includes(relay));
  expect(JSON.parse((await box.command("list", "--json")).stdout)).toEqual([]);
  terminal.press("Enter");
  turn = await client.turn();
  expect(turn.result).toContain('"Without us?"="PostgreSQL"');

  // After an Ask back, the model's words come with its next question.
  const asking = () => soon(() => inbox.open().find(({ request }) => request.questions[0].question === "Anyone?"));
  turn.respond("", ask("Anyone?"));
  item = await asking();
  expect(await send(item, { ...emptyDraft(item.request), askBack: "How large?" }, "clarify")).toEqual({
    state: "sent",
  });
  turn = await client.turn();
  expect(turn.result).toContain("ask again: How large?");
  turn.respond("A gigabyte.", ask("Anyone?"));
  item = await asking();
  expect(item.request.reply).toBe("A gigabyte.");

  // Killed.
  await terminal.kill("SIGKILL");
  expect((await ended(item)).outcome.status).toBe("withdrawn");
  await soon(() => processesOf(box, /relay opencode/).length === 0);
});

test("opencode works as before when this package is gone", async () => {
  const { terminal, inbox, prompt, turn } = await startClient(
    "opencode",
    (url, box) => {
      const described = opencode(url);
      const text = setup({ approvals: false, mcp: false }).parts[0].text.replaceAll(ROOT, join(box.dir, "gone"));
      return { ...described, files: { ...described.files, ".config/opencode/plugins/ask-anywhere.js": text } };
    },
    { isMain, flags: null },
  );
  (await prompt("store the orders")).respond("", ask("Which database?"));
  expect(await terminal.sees(DIALOG)).not.toMatch(/plugin|error/i);
  terminal.press("Enter");
  expect((await turn()).result).toContain("PostgreSQL");
  expect(inbox.open()).toEqual([]);
});

// Real Codex with our hook and our relay. A start takes long, so each test goes through many waits.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { pick, picking } from "../support/inbox.ts";
import { noise } from "../support/pictures.ts";
import { processesOf, startClient } from "./interactive.ts";
import { codex } from "./terminals.ts";

const isMain = ({ name }) => name === "request_user_input_async";
const LABELS = ["PostgreSQL", "SQLite"];
const askLater = (...titles) => ({
  name: "request_user_input_async",
  args: { questions: titles.map((title) => ({ title, options: LABELS })) },
});
const options = LABELS.map((label) => ({ label, description: `Use ${label}` }));
const ask = (question) => ({
  name: "request_user_input",
  args: { questions: [{ id: "db", header: "DB", question, options }] },
});
const run = (cmd) => ({
  name: "exec_command",
  args: { cmd, sandbox_permissions: "require_escalated", justification: "May I?" },
});
const SENT = { state: "sent" };
const lastSaid = ({ body }) =>
  body.input
    .findLast(({ role }) => role === "user")
    .content.map(({ text }) => text)
    .join("");
/** Waits until the one open request has this text. The one before it may still be listed at first. */
const only = ({ inbox, soon }, text) =>
  soon(() => inbox.open().length === 1 && JSON.stringify(inbox.open()[0].request).includes(text) && inbox.open()[0]);
async function command(terminal, text) {
  terminal.paste(text);
  await terminal.sees(`› ${text}`);
  terminal.press("Enter");
}

test("both kinds of question, approvals and replies are answered in either place", async () => {
  const client = await startClient("codex", codex, { isMain, flags: ["--approvals"] });
  const { box, terminal, inbox, open, ended, soon } = client;
  const send = (item, replacement) => inbox.submit(item.request.id, { intent: "send", via: "phone", replacement });
  const relays = () => processesOf(box, /relay codex/);
  /** The relay hears of both answers at once, and the dialog's was the first. */
  async function cross(item, inDialog) {
    const [relay] = relays();
    process.kill(relay, "SIGSTOP");
    await inDialog();
    const late = pick(inbox, item, 1);
    process.kill(relay, "SIGCONT");
    expect(await late).toMatchObject({ state: "refused", message: expect.stringContaining("own dialog") });
    return (await ended(item)).outcome;
  }
  let turn = await client.prompt("store the orders");
  expect(JSON.stringify(turn.body)).not.toMatch(/ask_user|ask-anywhere/);

  // The inbox answers a question during its turn, which may have asked before the relay was up.
  turn.respond("The orders need a home.", askLater("Which database?"));
  let [item] = await open(1);
  expect(item).toMatchObject({
    source: { agent: "codex", cwd: box.cwd },
    request: { reason: { said: "The orders need a home.", prompt: "store the orders" } },
  });
  turn = await client.turn();
  await terminal.sees("to answer");
  expect(await pick(inbox, item, 1)).toEqual(SENT);
  // Codex may or may not drop the reply that a message interrupts.
  turn.respond("Meanwhile.");
  turn = await client.turn();
  expect(lastSaid(turn)).toContain('"answer":"SQLite","question":"Which database?"');

  // Codex's own picker answers the next. It has dropped the one that the inbox answered.
  turn.respond("", askLater("For logs?"));
  turn = await client.turn();
  [item] = await open(1);
  await terminal.sees(/For logs\?.*\? 1 question/s);
  terminal.press("S-Left");
  await terminal.sees("1. PostgreSQL");
  terminal.press("Enter");
  await terminal.loses("1. PostgreSQL");
  turn.respond("Meanwhile.");
  expect((await ended(item)).outcome).toMatchObject({ via: "client", replacement: { answers: [{ picks: [0] }] } });

  // A question outlives its turn.
  (await client.turn()).respond("", askLater("For sessions?"));
  (await client.turn()).respond("Which one, then?");
  await terminal.sees("Which one, then?");
  await terminal.loses("esc to interrupt");
  item = await only(client, "For sessions?");
  expect(await pick(inbox, item, 0)).toEqual(SENT);
  turn = await client.turn();
  expect(lastSaid(turn)).toContain('"answer":"PostgreSQL","question":"For sessions?"');

  // An approval is allowed, denied with a reason, and allowed in the dialog. Sent does not wait for the command's end.
  turn.respond("", run("touch allowed; until test -e go; do sleep 0.1; done"));
  item = await only(client, "touch allowed");
  expect(item.request).toMatchObject({ kind: "approval", command: expect.stringContaining("touch allowed") });
  await terminal.sees("Yes, proceed");
  expect(await pick(inbox, item, 0)).toEqual(SENT);
  writeFileSync(join(box.cwd, "go"), "");
  await terminal.loses("Yes, proceed");
  (await client.turn()).respond("", run("touch denied"));
  [item] = await open(1);
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "not that name" }))).toEqual(SENT);
  turn = await client.turn();
  // The reason follows the denial, and Codex may have begun its next request in between.
  if (lastSaid(turn) !== "not that name") {
    turn.respond("Meanwhile.");
    turn = await client.turn();
  }
  expect([turn.result, lastSaid(turn)]).toEqual([expect.stringContaining("rejected"), "not that name"]);
  expect(["allowed", "denied"].map((name) => existsSync(join(box.cwd, name)))).toEqual([true, false]);
  const cmd = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: notes.txt\n+hello\n*** End Patch\nEND";
  turn.respond("", { name: "exec_command", args: { cmd } });
  [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "approval", command: `add ${box.cwd}/notes.txt\nhello\n` });
  expect(item.request.reason.prompt).toBe("store the orders");
  await cross(item, async () => {
    await terminal.sees("make the following edits");
    terminal.press("y");
    turn = await client.turn();
  });

  // A reply arrives as a user message, with its picture. A message in the terminal ends the next.
  turn.respond("What should the table be called?");
  [item] = await open(1);
  expect(item.request.kind).toBe("reply");
  const images = [join(box.dir, "sketch.png")];
  writeFileSync(images[0], noise(20, 20, 1).get_bytes());
  expect(await send(item, withAnswer(emptyDraft(item.request), 0, { text: "orders_v2", images }))).toEqual(SENT);
  turn = await client.turn();
  expect([lastSaid(turn), turn.pictures]).toEqual([expect.stringContaining("orders_v2"), 1]);
  turn.respond("Shall I go on?");
  [item] = await open(1);
  await terminal.sees(/orders_v2.*Worked for/s);
  terminal.press("BTab");
  await terminal.sees("Plan mode (shift+tab");
  turn = await client.prompt("plan it");
  expect((await ended(item)).outcome.status).toBe("handed");

  // Two blocking calls at once, which Codex asks one after the other: the inbox wins one, and the dialog the other.
  turn.respond("Two things.", ask("For orders?"), ask("For carts?"));
  [item] = await open(1);
  await terminal.sees("None of the above");
  expect(await send(item, withAnswer(picking(item, 1), 0, { note: "small" }))).toEqual(SENT);
  [item] = await open(1);
  const outcome = await cross(item, async () => {
    await terminal.sees(item.request.questions[0].question);
    terminal.press("Enter");
    turn = await client.turn();
  });
  expect(outcome).toMatchObject({ via: "client", replacement: { answers: [{ picks: [0] }] } });
  expect(turn.results.slice(-2).map((result) => JSON.parse(result).answers.db.answers)).toEqual([
    ["SQLite", "user_note: small"],
    ["PostgreSQL"],
  ]);

  // Esc.
  turn.respond("", ask("Still there?"));
  [item] = await open(1);
  expect(item.request.reason.said).toBeUndefined();
  await terminal.sees("Still there?");
  terminal.press("Escape");
  expect((await ended(item)).outcome).toMatchObject({ status: "cancelled", via: "client" });

  // Only the terminal can take up a plan.
  await terminal.sees(/interrupted/i);
  (await client.prompt("propose it")).respond("<proposed_plan>\n# Orders\n</proposed_plan>");
  [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "notice", context: "# Orders" });
  await terminal.sees("Implement this plan?");
  terminal.press("Escape");
  await terminal.loses("Implement this plan?");

  // A thread that closes takes its entry along. A second one starts no second relay.
  // A turn outlives its terminal, and nothing outlives the daemon.
  await command(terminal, "/new");
  await terminal.loses("propose it");
  await open(0);
  await terminal.sees("for shortcuts");
  (await client.prompt("and the users")).respond("", run("touch late"));
  [item] = await open(1);
  expect(relays()).toHaveLength(1);
  await terminal.kill("SIGKILL");
  expect(await pick(inbox, item, 0)).toEqual(SENT);
  (await client.turn()).respond("", run("touch never"));
  await open(1);
  for (const pid of processesOf(box, /app-server/)) process.kill(pid, "SIGKILL");
  await open(0);
  await soon(() => relays().length === 0);
});

test("by default a prompt is a notice, and Codex works as before once the relay is gone", async () => {
  const client = await startClient("codex", codex, { isMain });
  const { box, terminal, inbox, prompt, turn, open, ended, soon } = client;
  const relays = () => processesOf(box, /relay codex/);

  expect((await box.command("doctor")).stdout).toContain("Codex: connected");

  // A reply outlasts /compact.
  (await prompt("hello")).respond("Shall I begin?");
  let [reply] = await open(1);
  await terminal.sees(/› hello.*Worked for/s);
  await command(terminal, "/compact");
  (await turn()).respond("They talked.");
  await terminal.sees(/Context compacted.*Worked for/s);
  const replacement = withAnswer(emptyDraft(reply.request), 0, { text: "yes, begin" });
  expect(await inbox.submit(reply.request.id, { intent: "send", via: "phone", replacement })).toEqual(SENT);
  (await turn()).respond("With the orders?");

  // The next prompt brings back a relay that was killed.
  reply = await only(client, "With the orders?");
  await inbox.submit(reply.request.id, { intent: "cancel", via: "phone" });
  await open(0);
  // Both hooks of a first prompt may have started one. The second ends at the lock.
  process.kill(await soon(() => relays().length === 1 && relays()[0]), "SIGKILL");
  await soon(() => relays().length === 0);
  await terminal.sees(/› yes, begin.*Worked for/s);

  // Esc takes the turn's open questions with it.
  (await prompt("store them")).respond("", askLater("For orders?"), askLater("For logs?"));
  await Promise.all([open(2), turn()]);
  terminal.press("Escape");
  await open(0);
  await terminal.sees(/interrupted/i);

  (await prompt("make the files")).respond("", run("touch one"));
  const [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "notice", command: expect.stringContaining("touch one") });
  await terminal.sees("Yes, proceed");
  terminal.press("y");
  expect((await ended(item)).outcome.via).toBe("client");

  // The daemon outlives a restart of Codex, so the relay ends by itself when it is taken out.
  (await turn()).respond("", run("touch two"));
  await open(1);
  expect(await box.command("setup", "codex", "--remove", "--yes")).toMatchObject({ code: 0 });
  await Promise.all([open(0), soon(() => relays().length === 0), terminal.sees("$ touch two")]);
  terminal.press("y");
  await turn();
  expect(existsSync(join(box.cwd, "two"))).toBe(true);
});

test("a subagent's approval has the terminal's name for it, and offers no reason, which could not reach it", async () => {
  const client = await startClient("codex", codex, { isMain: ({ name }) => name === "exec", flags: ["--approvals"] });
  /** The next request that has the text. Any before it, such as that for a title, stays unanswered. */
  async function having(text, first = undefined) {
    const turn = first ?? (await client.turn());
    return JSON.stringify(turn.body).includes(text) ? turn : having(text);
  }
  const spawn = { name: "spawn_agent", args: { task_name: "audit", message: "Read the schema", fork_turns: "none" } };
  (await having("request_user_input_async", await client.prompt("use a helper"))).respond("", spawn);
  (await having("NEW_TASK\\nTask name: /root/audit")).respond("", run("touch denied"));
  const [item] = await client.open(1);
  await client.terminal.sees("Thread: /root/audit");
  expect(item.source.name).toBe("subagent /root/audit");
  const replacement = withAnswer(picking(item, 1), 0, { note: "not that name" });
  const { message } = await client.inbox.submit(item.request.id, { intent: "send", via: "phone", replacement });
  expect(message).toContain("cannot take a note");
  expect(await pick(client.inbox, item, 1)).toEqual(SENT);
  const next = await having("rejected by user");
  expect(next.result).toContain("rejected");
  next.respond("", run("until test -e never; do sleep 1; done"));
  expect(await pick(client.inbox, await only(client, "until test"), 0)).toEqual(SENT);
});

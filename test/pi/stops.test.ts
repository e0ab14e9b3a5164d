// What else a real Pi waits for: a turn that ends by asking, and another extension's dialog.
import { join } from "node:path";
import { expect, test } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { ask, DATABASE, prompted, sandbox, saved } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

const ASKS = { text: "I moved the files.\n\nShall I delete the old folder too?" };

test("a turn that asks is a reply, which leaves no trace in its session, and ends with the next message", async () => {
  const { box, terminal } = await prompted({ script: [ASKS, ASKS, { text: "Done." }, ASKS] });
  const [{ id, kind }] = await box.listed(1);
  expect(kind).toBe("reply");
  expect((await box.command("show", id)).stdout).toMatch(/Prompt\n {2}go.*I moved the files/s);
  await terminal.say("/inbox");
  expect(await terminal.sees("Nothing is waiting")).not.toMatch(/elsewhere|esc later/);
  expect((await box.command("answer", id, "/keep it")).stdout).toMatch(/^Sent/);
  const last = (await box.request(2)).at(-1);
  expect([last.role, textOf(last)]).toEqual(["user", "/keep it"]);

  const [second] = await box.listed(1);
  await terminal.say("no, leave it");
  await terminal.sees("Done.");
  await box.listed(0);
  expect((await box.command("answer", second.id, "yes")).stderr).toContain("Answered in the agent's chat");
  await terminal.say("more");
  const [third] = await box.listed(1);
  const inbox = new Inbox({ data: join(box.agentDir, "ask-anywhere"), warn: expect.fail });
  inbox.refresh();
  inbox.edit(third.id, withAnswer(inbox.get(third.id).draft, 0, { text: "only the empty ones" }));
  await saved(box, "only the empty ones", "draft");
  inbox.close();
  await terminal.say("/reload");
  await terminal.sees("Reloaded");
  const [reopened] = await box.listed(1);
  expect((await box.command("answer", third.id, "yes")).stderr).toContain("Pi was reloaded");
  expect((await box.command("show", reopened.id)).stdout).toContain("only the empty ones");
  await terminal.kill("SIGKILL");
  await box.listed(0);
  expect(box.entries().filter(({ type }) => type.startsWith("custom"))).toEqual([]);
});

test("a reply that comes during a compaction outlasts a crash", async () => {
  const { box, terminal } = await prompted({
    script: [{ text: "word ".repeat(200) }, ASKS, { after: "never", text: "SUMMARY" }],
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  await terminal.sees("word word");
  await terminal.say("and then");
  const [{ id }] = await box.listed(1);
  await terminal.say("/compact");
  await box.request(3);
  await box.command("answer", id, "keep the folder");
  await until(() => JSON.stringify(box.entries()).includes('"settled"'));
  await terminal.kill("SIGKILL");
  box.write("never");
  await box.terminal({ args: ["-c"] });
  const last = (await box.request(4)).at(-1);
  expect([last.role, textOf(last)]).toEqual(["user", "keep the folder"]);
});

test("a reply has the prompt as it was typed, and outlasts a run that an extension starts", async () => {
  const extensions = [join(import.meta.dirname, "../support/stand-ins/messenger.ts")];
  const box = sandbox({ extensions, script: [ASKS, { text: "The build is done." }, { text: "Deleted." }, ASKS] });
  box.write("agent/skills/review/SKILL.md", "---\nname: review\ndescription: Review\n---\nRead it all.");
  const file = box.write("project/.env", "TOKEN=private");
  const terminal = await box.terminal({ args: ["@.env", "tidy up"] });
  const [{ id }] = await box.listed(1);
  expect((await box.command("show", id)).stdout).toContain(`Prompt\n  @${file} tidy up\n`);
  await terminal.say("/wake built");
  await terminal.sees("The build is done.");
  await box.command("answer", id, "yes");
  expect(textOf((await box.request(3)).at(-1))).toBe("Shall I delete the old folder too?\n→ yes");
  await terminal.sees("Deleted.");
  await terminal.say("/skill:review the rest");
  const [next] = await box.listed(1);
  expect((await box.command("show", next.id)).stdout).toContain("Prompt\n  /skill:review the rest\n");
});

test("a question has its reason, and after an Ask back from elsewhere the reply is listed whatever it says", async () => {
  const script = [{ text: "The schema is ready.", ...ask(DATABASE) }, { text: "SQLite needs no server." }];
  const { box, terminal } = await prompted({ script });
  const [{ id }] = await box.listed(1);
  expect((await box.command("show", id)).stdout).toMatch(/Prompt\n {2}go\n\nThe model said\n {2}The schema is ready/);
  expect(await terminal.panel("MySQL")).not.toContain("Prompt:");

  const other = await box.terminal();
  await other.say("/inbox");
  await other.sees(DATABASE.question);
  other.press("Enter");
  await other.panel("The schema is ready.");
  other.press("C-t");
  await other.say("why?");
  await other.panel("SQLite needs no server.");
  await other.say("then that");
  expect(textOf((await box.request(3)).at(-1))).toBe("then that");
});

test("another extension's dialog is a notice for as long as it is open, and ours are none", async () => {
  const box = sandbox({ extensions: [join(import.meta.dirname, "../support/stand-ins/gate.ts")] });
  const inbox = new Inbox({ data: join(box.agentDir, "ask-anywhere"), warn() {} });
  const terminal = await box.terminal();
  await terminal.say("/ask-settings");
  await terminal.sees("guidance");
  await box.listed(0);
  terminal.press("Escape");
  await terminal.loses("guidance");
  await terminal.say("/gate");
  const [{ id, kind, questions }] = await box.listed(1);
  expect([kind, questions[0].question]).toEqual(["notice", "Open the gate?"]);
  expect((await box.command("answer", id, "Open")).stderr).toContain("Answer in that Pi's terminal");
  terminal.press("Enter");
  await terminal.sees("Gate: Open");
  await until(() => inbox.refresh() ?? inbox.open().length === 0);
  expect(inbox.all().map(({ outcome }) => outcome.via)).toEqual(["client"]);
});

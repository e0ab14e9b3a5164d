// What each real client's model is told of the project's decisions: at a session's start, and after a compaction.
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordOf } from "../../src/decisions/record.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { pick } from "../support/inbox.ts";
import { startClient } from "./interactive.ts";
import { claude } from "./terminals.ts";

const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Use ${label}` }));
const OURS = /word for word, newest|user pinned|ledger of region/;
/** The texts in a request that come from the record. */
function sent({ body }) {
  const texts = [];
  JSON.stringify(body, (_, value) => (typeof value === "string" && OURS.test(value) && texts.push(value), value));
  return texts.join("\n");
}

/** Starts the client in a project that has another session's decision. */
async function start(name, describe, tool, fields = {}) {
  let record;
  const prepare = (url, box) => {
    record = fillRecord(join(box.agentDir, "ask-anywhere"), box.cwd, [decision(1, fields)]);
    return describe(url, box);
  };
  const client = await startClient(name, prepare, { isMain: (each) => each.name === tool });
  const recorded = (count) => client.soon(() => record.search().decisions.length === count + 1);
  return { ...client, record, recorded };
}

test("Claude Code", async () => {
  const client = await start("claude", claude("default"), "Bash");
  const { box, terminal, inbox, record, recorded, prompt, turn, open } = client;
  const ask = (question) => ({
    name: "AskUserQuestion",
    args: { questions: [{ question, header: "DB", multiSelect: false, options }] },
  });
  async function decide(model, question, count) {
    model.respond("", ask(question));
    await pick(inbox, (await open(1))[0], 1);
    await recorded(count);
    return turn();
  }
  let model = await prompt("store the orders");
  expect(sent(model)).toBe("");
  model = await decide(model, "Which database?", 1);
  model.respond("Stored.");
  await terminal.sees("Stored.");

  model = await decide(await prompt("and the logs"), "For the logs?", 2);
  model.respond("Logged.");
  await terminal.sees("Logged.");
  await terminal.say("/rewind");
  await terminal.sees("(current)");
  terminal.press("Up");
  await terminal.sees(/❯ and the logs[\s\S]*\(current\)/);
  terminal.press("Enter");
  await terminal.sees("Restore conversation");
  terminal.press("Enter");
  await terminal.loses("Logged.");
  await terminal.loses("Restore conversation");
  terminal.press("C-u");
  await terminal.loses("and the logs");
  (await prompt("no logs")).respond("None then.");
  await terminal.sees("None then.");

  await terminal.say("/compact");
  (await turn()).respond("<analysis>Little.</analysis>\n<summary>They talked.</summary>");
  await terminal.sees("Compacted");
  model = await prompt("go on");
  expect(sent(model)).toContain("They still hold:\n- Which database?\n  Answer: SQLite");
  expect(sent(model)).not.toMatch(/For the logs|ledger of region/);
  model.respond("Gone on.");
  await terminal.sees("Gone on.");

  record.pin(decision(1).id, true);
  await terminal.say("/clear");
  await terminal.loses("Gone on.");
  model = await prompt("start over");
  expect(sent(model)).toMatch(/user pinned.*\n- Which store should hold the ledger of region 1,/);
  expect(sent(model)).not.toContain("Which database?");
  model.respond("", ask("Which database?"));
  await terminal.sees("esc to cancel");
  console.log(terminal.screen());
  await terminal.sees(/DB: On \S+ you chose SQLite\./);
});

// Gemini CLI's waits in the inbox, and our tool in it. A start is slow, so one test plays every scene.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { followUpOf } from "../../src/store/requests.ts";
import { pick } from "../support/inbox.ts";
import { processesOf, startClient } from "./interactive.ts";
import { gemini } from "./terminals.ts";

const options = ["PostgreSQL", "SQLite"].map((label) => ({ label, description: `Use ${label}` }));
const asking = (question) => ({
  name: "ask_user",
  args: { questions: [{ question, header: "Choice", type: "choice", options }] },
});
const running = (command) => ({ name: "run_shell_command", args: { command } });

test("our tool, its own questions, a permission prompt, Esc, a turn that asks, and a kill", async () => {
  const describe = (url) => ({ ...gemini(url), env: { ...gemini(url).env, XAUTHORITY: "/run/cookie" } });
  const client = await startClient("gemini", describe, { isMain: ({ name }) => name === "ask_user" });
  const { box, terminal, inbox, prompt, turn, open, ended, soon } = client;
  const isClear = () => soon(() => inbox.unfinished().length + processesOf(box, /hook gemini/).length === 0);
  box.write("project/.env", "TOKEN=private");
  let model = await prompt("Read @.env and add a cache");
  const [server] = processesOf(box, /bin\.js mcp/);
  expect(readFileSync(`/proc/${server}/environ`, "utf8").split("\0")).toContain("XAUTHORITY=/run/cookie");

  const ours = { name: "mcp_ask_ask_user", args: { questions: [{ question: "Which cache?", options }] } };
  model.respond("Reads are slow.", ours);
  let [item] = await open(1);
  expect(item.request.reason).toEqual({ said: "Reads are slow.", prompt: "Read @.env and add a cache" });
  expect(inbox.labelOf(item.request.id)).toBe("project · gemini-cli");

  // Whatever the model says to an Ask back follows it.
  const replacement = { ...item.draft, askBack: "Why?" };
  await inbox.submit(item.request.id, { intent: "clarify", via: "phone", replacement });
  (await turn()).respond("SQLite needs no server.");
  expect((await soon(() => followUpOf(inbox, item.request.id))).request.context).toBe("SQLite needs no server.");
  await terminal.loses("Executing Hook");
  model = await prompt("Add a cache");
  await isClear();
  model.respond("", ours);
  [item] = await open(1);
  const { agent } = item.source;
  expect(await pick(inbox, item, 1)).toEqual({ state: "sent" });
  model = await turn();
  // When this fails, setup's note on it can go.
  expect(model.result).toMatch(/^<untrusted_context>.*"selected":\["SQLite"\]/s);

  await isClear();
  model.respond("The store needs a database.", asking("Which database?"));
  [item] = await open(1);
  expect(item.source.agent).toBe(agent);
  expect(item.request).toMatchObject({
    kind: "notice",
    questions: [{ question: "Which database?" }],
    context: "Which database?\n- PostgreSQL\n- SQLite",
    reason: { said: "The store needs a database.", prompt: "Add a cache" },
  });
  expect(await pick(inbox, item, 0)).toMatchObject({
    state: "refused",
    message: expect.stringContaining("Answer in Gemini CLI"),
  });
  await terminal.sees("Enter to select");
  terminal.press("Enter");
  model = await turn();
  expect(model.result).toContain("PostgreSQL");
  expect((await ended(item)).outcome).toMatchObject({ status: "handed", via: "client" });

  // Two at once. Of two questions, Gemini CLI may itself answer the second with the first one's Enter.
  await isClear();
  model.respond("", running("touch one"), running("touch two"));
  expect((await open(2)).map(({ request }) => request.command).sort()).toEqual(["touch one", "touch two"]);
  for (const place of ["1 of 2", "2 of 2"]) {
    await terminal.sees(new RegExp(`${place}.*Allow once`, "s"));
    terminal.press("Enter");
  }
  model = await turn();
  await isClear();

  model.respond("", running("touch made"));
  [item] = await open(1);
  expect(item.request).toMatchObject({ kind: "notice", command: "touch made" });
  await terminal.sees(/touch made.*Allow once/s);
  await terminal.escape("Request cancelled");
  await isClear();

  (await prompt("Go on")).respond("I write it.", {
    name: "write_file",
    args: { file_path: "a.txt", content: "one\n" },
  });
  [item] = await open(1);
  expect(item.request.context).toBe("```diff\n@@ -0,0 +1,1 @@\n+one\n```");
  await terminal.sees("Apply this change?");
  terminal.press("Enter");
  (await turn()).respond("The cache is in. Shall I add tests?");
  await ended(item);
  [item] = await open(1);
  expect(item.request).toMatchObject({ context: "The cache is in. Shall I add tests?", reason: { prompt: "Go on" } });
  model = await prompt("Yes please");
  await isClear();
  await terminal.loses("Executing Hook");

  model.respond("", asking("Which runner?"));
  await open(1);
  await terminal.kill("SIGKILL");
  await isClear();
});

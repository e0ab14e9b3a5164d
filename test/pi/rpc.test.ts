import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, sandbox, saved } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

function hosted(script, args = [], onDialog = undefined) {
  const box = sandbox({ script });
  const host = box.rpc(args, onDialog);
  host.prompt("go");
  const choose = async (...rows) => {
    for (const row of rows) (await host.dialog()).choose(row);
  };
  return { box, host, choose };
}

test("a questionnaire of every kind goes through the host's dialogs", async () => {
  const { box, host, choose } = hosted([ask(DATABASE, { ...DATABASE, multiple: true }, NAME)]);
  await choose("SQLite", "Back", "MySQL", "PostgreSQL", "SQLite", "Done");
  (await host.dialog()).type("ledger");
  await choose("Submit");
  expect((await box.results(2))[0].answers).toMatchObject([
    { selected: ["MySQL"] },
    { selected: ["PostgreSQL", "SQLite"] },
    { text: "ledger" },
  ]);
});

test("a non-blocking question's answer resumes the model", async () => {
  const { box, host, choose } = hosted([askLater(DATABASE)]);
  await until(() => host.events.some(({ type }) => type === "agent_settled"));
  await choose("SQLite");
  expect((await box.results(3)).map(({ status }) => status)).toEqual(["pending", "answered"]);
});

test("a host that cancels every dialog at once gets `pending`, never `cancelled`", async () => {
  const { box } = hosted([ask(DATABASE)], [], (dialog) => dialog.cancel());
  expect(await box.results(2)).toMatchObject([{ status: "pending", next: expect.stringContaining("has not seen") }]);
});

test("a person's cancel is `cancelled`", async () => {
  const { box, host } = hosted([ask(DATABASE)]);
  const dialog = await host.dialog();
  // The time that a person takes is what tells the two apart.
  await sleep(400);
  dialog.cancel();
  expect((await box.results(2))[0].status).toBe("cancelled");
});

test("--ask-headless applies to a host with nobody behind it", async () => {
  const { box, host } = hosted([ask({ ...DATABASE, guess: "MySQL" })], ["--ask-headless", "auto"]);
  expect((await box.results(2))[0].status).toBe("assumed");
  expect(host.events.filter(({ method }) => method === "select")).toEqual([]);
});

test("a message gets past a dialog that the host keeps out of sight", async () => {
  const { box, host } = hosted([ask(DATABASE)]);
  await host.dialog();
  host.send({ type: "steer", message: "hello?" });
  expect(textOf((await box.request(2)).at(-1))).toBe("hello?");
});

test("a draft is kept across a restart", async () => {
  const { box, host, choose } = hosted([ask({ ...DATABASE, multiple: true })]);
  await choose("MySQL");
  await saved(box, '"picks":[2]');
  host.child.kill("SIGKILL");
  (await box.rpc(["-c"]).dialog()).choose("Done");
  expect((await box.results(2)).at(-1).answers[0].selected).toEqual(["MySQL"]);
});

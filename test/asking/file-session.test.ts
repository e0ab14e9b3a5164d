// What askers that never come back leave behind.
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openFileSession } from "../../src/asking/file-session.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { answerWith, ROUND_COMMENTS, ROUNDS } from "../support/documents.ts";
import { machine } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

test("an old journal goes once the inbox has let go of its requests, unless a process has it", async () => {
  const box = machine();
  const open = (name) =>
    openFileSession({
      data: box.data,
      warn: expect.fail,
      settings: { values: DEFAULTS },
      names: [name],
      who: { agent: name, cwd: "/shop" },
    });
  const folder = join(box.data, "journals");
  const journals = () => readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const textOf = (name) => readFileSync(join(folder, name), "utf8");
  const ask = (question) => {
    const session = open(question);
    session.asker.ask(formOf({ question }));
    return session;
  };
  box.running.push(ask("Running?"));
  for (const question of ["Forsaken?", "Recent?"]) await ask(question).close();
  for (const name of box.files()) rmSync(join(box.folder, name));
  await ask("Listed?").close();
  const old = new Date(Date.now() - 31 * 86_400_000);
  for (const name of journals()) if (!textOf(name).includes("Recent?")) utimesSync(join(folder, name), old, old);
  await open("another").close();
  const kept = journals().map((name) => /\w+\?/.exec(textOf(name))[0]);
  expect(kept.sort()).toEqual(["Listed?", "Recent?", "Running?"]);
});

test("a session that ends keeps the last reading of each plan for its next round, and nothing else", async () => {
  const box = machine();
  const folder = join(box.data, "journals");
  /** Asks in a process of its own, and resolves to the round that the request followed. */
  async function round(name, form, comments = []) {
    const { asker, close } = openFileSession({
      data: box.data,
      warn: expect.fail,
      settings: { values: DEFAULTS },
      names: [name],
      who: { agent: name, cwd: "/shop" },
    });
    const { id, lastRound } = asker.ask({ ...formOf({ question: "Go ahead?", options: ["Yes", "No"] }), ...form });
    expect(asker.store.get(id).outcome).toBeUndefined();
    await answerWith(asker.store, id, comments);
    asker.outbox.take(id);
    asker.outbox.confirm(id);
    await close();
    return lastRound;
  }
  const plan = (context) => ({ context, contextFile: "plan.md" });
  await round("one", plan(ROUNDS[0]), ROUND_COMMENTS);
  await round("one", { title: "Unrelated" });
  expect(await round("one", plan(ROUNDS[1]))).toMatchObject({ context: ROUNDS[0], comments: ROUND_COMMENTS });
  expect(await round("one", plan(ROUNDS[1]))).toMatchObject({ context: ROUNDS[1], comments: [] });
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  expect(stored.join().match(/"op":"asked"/g)).toHaveLength(1);
  expect(await round("another", plan(ROUNDS[1]))).toBeUndefined();
});

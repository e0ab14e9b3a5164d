// What askers that never come back leave behind.
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openFileSession } from "../../src/asking/file-session.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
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

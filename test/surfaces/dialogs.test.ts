import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { conformance } from "../support/conformance.ts";
import { hostOn } from "../support/dialogs.ts";
import { memoryStore } from "../support/store.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["Date", "performance"] }));
afterEach(() => vi.useRealTimers());

conformance("dialogs", (store) => {
  const host = hostOn(store);
  const { choose, reply } = host;
  return {
    async answer(steps) {
      for (const step of steps) {
        if (!step) return;
        const isText = host.dialog.method !== "select";
        if (step.note) await choose("Note").then(() => reply(step.note));
        if (step.skip) await (isText ? reply("") : choose("Skip"));
        const isMultiple = !isText && !step.skip && host.dialog.given.includes("Done");
        for (const pick of step.picks ?? []) await choose(`${pick + 1}. `);
        if (step.text && !isText) await choose("Type something");
        if (step.text) await reply(step.text);
        if (isMultiple) await choose("Done");
      }
      if (steps.length > 1) await choose("Submit");
    },
    cancel: () => reply(undefined),
    askBack: (text) => choose("Ask back").then(() => reply(text)),
    isShowing: () => host.dialog !== undefined,
    stop: () => host.surface.dispose(),
  };
});

const DATABASE = {
  question: "Database?",
  guess: "SQLite, one host",
  options: ["PostgreSQL", { label: "SQLite", description: "One file" }],
};

function open(call) {
  const world = memoryStore();
  const id = world.ask(call);
  return Object.assign(hostOn(world.store), { result: () => world.result(id) });
}

test("a dialog carries the context, the descriptions and the guess", () => {
  const { dialog } = open({ questions: [DATABASE], context: "40 writes a second" });
  expect(dialog.title).toBe("Database?\n\n40 writes a second");
  expect(dialog.given).toContain("2. SQLite (Recommended: one host) — One file");
});

test("backing out of a text box returns to the options", async () => {
  const host = open({ questions: [DATABASE] });
  await host.choose("Type something");
  await host.reply(undefined);
  expect([host.dialog.method, host.result()]).toEqual(["select", undefined]);
});

test("going back keeps what was entered, and the review can change an answer", async () => {
  const host = open({ questions: ["Name?", DATABASE] });
  await host.reply("ledger");
  await host.choose("Back");
  expect(host.dialog).toMatchObject({ method: "editor", given: "ledger" });
  await host.reply("ledgers");
  await host.choose("PostgreSQL");
  expect(host.dialog.title).toContain("Name?: “ledgers”\nDatabase?: PostgreSQL");
  for (const row of ["Change 2", "SQLite", "Submit"]) await host.choose(row);
  expect(host.result().answers).toMatchObject([{ text: "ledgers" }, { selected: ["SQLite"] }]);
});

test.each([
  [DATABASE, ["select"]],
  ["Name?", ["input", "select"]],
])("a cancel faster than a person's has shown nothing", async (question, methods) => {
  const host = open({ questions: [question] });
  for (const method of methods) {
    expect(host.dialog.method).toBe(method);
    await host.reply(undefined, 5);
  }
  expect([host.left, host.result(), host.dialog]).toEqual([["unseen"], undefined, undefined]);
});

test("a request that was put off comes back with its ticks", async () => {
  const host = open({ questions: [{ question: "Checks?", options: ["Lint", "Types"], multiple: true }] });
  await host.choose("Types");
  await host.choose("Later");
  expect([host.left, host.dialog]).toEqual([["later"], undefined]);
  host.surface.open();
  expect(host.dialog.given).toContain("[x] 2. Types");
});

test("a reply that is none of the rows answers nothing", async () => {
  const host = open({ questions: [DATABASE] });
  await host.reply("Oracle");
  expect([host.result(), host.warnings]).toEqual([undefined, [expect.stringContaining("not one of the choices")]]);
});

test("the review marks a text that a later pick displaced", async () => {
  const host = open({ questions: [DATABASE, DATABASE] });
  await host.choose("Type something");
  await host.reply("DuckDB");
  for (const row of ["Back", "PostgreSQL", "SQLite"]) await host.choose(row);
  expect(host.dialog.title).toContain("Database?: PostgreSQL (not sent: DuckDB)\n");
});

test("a text box says that leaving it empty takes the suggestion", async () => {
  const host = open({ question: "Name?", guess: "ledger" });
  expect(host.dialog.title).toContain("An empty box takes the suggestion.");
  await host.reply("");
  expect(host.result().answers).toEqual([{ question: "Name?", text: "ledger" }]);
});

test("a text from a box that was open while the answer changed elsewhere is offered beside it, and not sent", async () => {
  const { store, ask, result } = memoryStore();
  const host = hostOn(store);
  const id = ask({ question: "Name?" });
  host.surface.open();
  store.edit(id, withAnswer(store.get(id).draft, 0, { text: "newer" }));
  await host.reply("older");
  expect([result(id), host.warnings]).toEqual([undefined, [expect.stringContaining("changed elsewhere")]]);
  await host.choose("older");
  expect(store.get(id).draft.answers[0].text).toBe("older");
});

test.each([
  ["Type something", { answers: [{ text: "like ./b.png" }] }],
  ["Ask back", { status: "clarify" }],
  ["Note", undefined],
])("a picture that the box of %s names is listed before it goes, and can be changed", async (row, result) => {
  const host = open({ questions: [DATABASE] });
  await host.choose(row);
  await host.reply("like ./a.png");
  expect([host.dialog.title, host.result()]).toEqual(["1 picture will go with this text: a.png", undefined]);
  await host.choose("Change");
  await host.reply(undefined);
  expect(host.result()).toBeUndefined();
  await host.choose(row);
  expect(host.dialog).toMatchObject({ method: "editor", given: "like ./a.png" });
  await host.reply("like ./b.png");
  await host.choose("Go on");
  if (!result) await host.choose("PostgreSQL");
  expect(host.result()).toMatchObject(result ?? { answers: [{ selected: ["PostgreSQL"], note: "like ./b.png" }] });
});

import { describe, expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, prompted, putAway, sandbox } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

const statuses = (results) => results.map(({ status }) => status);

describe("a late answer arrives once", () => {
  test("and resumes an idle model", async () => {
    const { box, terminal } = await prompted({ script: [askLater(DATABASE)] });
    await terminal.panel("Reply 2.");
    terminal.press("Down", "Enter");
    const [pending, answer, ...others] = await box.results(3);
    expect([pending.status, answer, others]).toEqual([
      "pending",
      { status: "answered", id: pending.id, answers: [{ question: "Which database?", selected: ["SQLite"] }] },
      [],
    ]);
    expect(await terminal.sees("Reply 3.")).toMatch(/✓ Questions answered\n +Database: SQLite/);
  });

  test.each([
    ["streaming", { after: "done", text: "Thought." }],
    ["running a tool", { runUntil: "done" }],
  ])("while the model is %s, with the next one handed the panel", async (_name, step) => {
    const { box, terminal } = await prompted({ script: [{ ask: [askLater(DATABASE).ask, askLater(NAME).ask] }, step] });
    await terminal.panel("MySQL");
    terminal.press("Enter");
    await terminal.panel("── Name");
    terminal.press("Enter");
    await terminal.loses("── Name");
    box.write("done");
    expect(statuses(await box.results(3))).toEqual(["pending", "pending", "answered", "skipped"]);
    await terminal.sees("Reply 3.");
    await terminal.say("more");
    expect(statuses(await box.results(4))).toEqual(["pending", "pending", "answered", "skipped"]);
  });

  test("after Esc during a tool, without restarting the run", async () => {
    const { box, terminal } = await prompted({
      script: [{ ask: [askLater(DATABASE).ask, askLater(NAME).ask] }, { runUntil: "never" }],
    });
    await terminal.panel("sleep 0.05");
    terminal.press("Enter");
    await terminal.panel("── Name");
    terminal.type("led");
    await terminal.sees("led");
    await putAway(terminal);
    await terminal.escape("gets this with your next message");
    terminal.press("M-a");
    await terminal.sees("→ led");
    terminal.type("ger\r");
    await terminal.sees("terminal: ledger");
    const count = box.requests().length;
    await terminal.say("carry on");
    const messages = await box.request(count + 1);
    expect(textOf(messages.at(-1))).toBe("carry on");
    expect(statuses(await box.results(count + 1))).toEqual(["pending", "pending", "answered", "answered"]);
  });

  test("after a compaction that was running, on the compacted history", async () => {
    const script = [askLater(DATABASE), { text: "word ".repeat(200) }, {}, { after: "done", text: "SUMMARY" }];
    const { box, terminal } = await prompted({
      script: script.with(2, { text: "Fine." }),
      settings: { compaction: { keepRecentTokens: 1 } },
    });
    await terminal.panel("word word");
    terminal.type("Duck");
    await terminal.sees("Duck");
    await putAway(terminal);
    await terminal.say("and then");
    await terminal.sees("Fine.");
    await terminal.say("/compact");
    await box.request(4);
    terminal.press("M-a");
    await terminal.sees("Duck");
    terminal.type("DB");
    await terminal.sees("DuckDB");
    terminal.press("Enter");
    await terminal.loses("esc back");
    box.write("done");
    const last = await until(() =>
      box.requests().find(({ messages }) => textOf(messages.at(-1)).startsWith('{"status":"answered"')),
    );
    expect(JSON.stringify(last)).toMatch(/SUMMARY.*DuckDB/);
    expect(box.entries().filter(({ type }) => type === "custom_message")).toHaveLength(1);
  });
});

test("a message typed past a put-away blocking request gets through, and asking again joins it", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE), ask(DATABASE)] });
  await terminal.panel("MySQL");
  terminal.type("Duck");
  await terminal.sees("Duck");
  await putAway(terminal);
  await terminal.say("how big is it?");
  expect(textOf((await box.request(2)).at(-1))).toBe("how big is it?");
  expect(await terminal.panel("Duck")).not.toContain("2 questions");
  terminal.press("Enter");
  expect(statuses(await box.results(3))).toEqual(["pending", "answered"]);
});

test("a follow-up message waits for the answer, as Pi holds it back", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)] });
  await terminal.panel("MySQL");
  await putAway(terminal);
  terminal.type("then add tests");
  await terminal.sees("then add tests");
  terminal.press("M-Enter");
  await terminal.sees("Follow-up: then add tests");
  terminal.press("M-a");
  await terminal.panel("MySQL");
  terminal.type("2\r");
  expect(statuses(await box.results(2))).toEqual(["answered"]);
  expect(textOf((await box.request(3)).at(-1))).toBe("then add tests");
});

test("the model can withdraw a request", async () => {
  const { box, terminal } = await prompted({ script: [askLater(DATABASE)] });
  const [{ id }] = await box.results(2);
  await terminal.panel("Reply 2.");
  await putAway(terminal);
  box.write("script.json", [{}, {}, { ask: [{ withdraw: id }, { withdraw: "nope" }] }]);
  await terminal.say("never mind");
  expect((await box.request(4)).slice(-2).map(textOf)).toEqual([
    JSON.stringify({ status: "withdrawn", id }),
    expect.stringContaining("no open request"),
  ]);
  await terminal.loses("waiting");
});

test("the rest of a sentence does not answer the next request when the first is withdrawn", async () => {
  const first = { ask: [askLater(NAME).ask, askLater(DATABASE).ask] };
  const { box, terminal } = await prompted({ script: [first, { runUntil: "now" }] });
  const [{ id }] = await box.results(2);
  box.write("script.json", [{}, {}, { ask: { withdraw: id } }]);
  await terminal.panel("── Name");
  terminal.type("ledger");
  await terminal.sees("→ ledger");
  box.write("now");
  // Typing goes on across the withdrawal.
  await until(() => {
    terminal.type("x");
    return terminal.screen().includes("Opens when you send");
  }, terminal.screen);
  expect(terminal.screen()).not.toContain("MySQL");
});

test("a message gets past a blocking request that was queued behind one that was put away", async () => {
  const { box, terminal } = await prompted({ script: [askLater(NAME), { after: "now", ...ask(DATABASE) }] });
  await terminal.panel("── Name");
  box.write("now");
  await terminal.sees("2 questions waiting");
  terminal.press("Escape");
  await terminal.loses("── Name");
  await terminal.sees(/next: Database.*\n~/);
  await terminal.say("stop");
  expect(textOf((await box.request(3)).at(-1))).toBe("stop");
});

test("the wait setting overrides the model", async () => {
  const never = await prompted({ script: [ask(DATABASE)], ask: { wait: "never" } });
  expect(statuses(await never.box.results(2))).toEqual(["pending"]);
  const always = await prompted({ script: [askLater(DATABASE)], ask: { wait: "always" } });
  await always.terminal.panel("MySQL");
  always.terminal.press("Enter");
  expect(statuses(await always.box.results(2))).toEqual(["answered"]);
});

describe("the typing guard", () => {
  async function interrupted() {
    const { box, terminal } = await prompted({ script: [{ after: "now", ...ask(DATABASE) }] });
    await box.request(1);
    terminal.type("please also ");
    await terminal.sees("please also");
    box.write("now");
    await terminal.sees("Opens when you send your message");
    return { box, terminal };
  }

  test("leaves a sentence whole, and a doubled Enter answers nothing", async () => {
    const { box, terminal } = await interrupted();
    terminal.type("add 2 indexes");
    await terminal.sees("please also add 2 indexes");
    terminal.press("Enter", "Enter");
    await terminal.panel("MySQL");
    terminal.type("3\r");
    const [result, message] = (await box.request(2)).slice(-2).map(textOf);
    expect([JSON.parse(result).answers[0].selected, message]).toEqual([["MySQL"], "please also add 2 indexes"]);
  });

  test("is not released by deleting the text, but by Enter in the empty editor", async () => {
    const { box, terminal } = await interrupted();
    terminal.press("C-u");
    await terminal.sees("Open it with enter");
    terminal.type("x");
    await terminal.sees(/^x$/m);
    terminal.press("BSpace", "Enter");
    await terminal.sees("→ 1. PostgreSQL");
    expect(box.requests()).toHaveLength(1);
  });

  test("opens on Alt+A, and gives the text back afterwards", async () => {
    const { box, terminal } = await interrupted();
    // All in one read, as over a slow connection. The text counts, but a panel that was not seen sends nothing.
    terminal.type("\x1baDuck\r");
    await terminal.panel("Sends: “Duck”");
    terminal.press("Enter");
    expect((await box.results(2))[0].answers[0].text).toBe("Duck");
    expect(await terminal.sees("Reply 2.")).toContain("please also");
  });

  test("leaves another screen its keys", async () => {
    const box = sandbox({ script: [{ after: "now", ...ask(DATABASE) }] });
    const terminal = await box.terminal({ rows: 45 });
    await terminal.say("go");
    await terminal.say("/ask-settings");
    await terminal.sees("ask_user settings");
    box.write("now");
    await terminal.sees("Open it with");
    terminal.press("Enter");
    await terminal.sees(/surface +terminal/);
    await terminal.escape("→ 1. PostgreSQL");
    expect(box.requests()).toHaveLength(1);
  });
});

// The panel says what it would send, and sends that, however the person changes their mind.
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SAMPLES } from "../../src/core/samples.ts";
import { KEY, openPanel, panelOn, pasted } from "../support/panel.ts";
import { anyMove, calls, sequences } from "../support/person/moves.ts";
import { play, playground, runs } from "../support/person/play.ts";

const { up, down, enter, esc, tab, shiftTab, ctrlN, ctrlO, ctrlT, backspace } = KEY;
const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "MySQL"] };
const CHECKS = { question: "Which checks?", options: ["Lint", "Types", "Tests"], multiple: true };
const numbers = Array.from({ length: 500 }, (_, index) => String(index).padStart(3, "0"));
const SERVICES = { question: "Which service?", options: numbers.map((number) => `auth-service-${number}`) };
const LANGUAGES = {
  question: "Which languages?",
  options: "JavaScript TypeScript Python Rust Go Ruby Swift Kotlin Zig Lua Perl Elixir".split(" "),
  multiple: true,
};
const border = (panel) => panel.lines().at(-1).replace(/─+/g, "").trim();
/** The same request in a panel that knows nothing but the draft. */
const reopened = (panel) => panelOn(panel.world.store, panel.id);

function clock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  return (ms) => vi.advanceTimersByTime(ms);
}

describe("focus", () => {
  test("is no answer in a questionnaire, which counts what is", () => {
    const panel = openPanel({ questions: [{ ...DATABASE, guess: "PostgreSQL" }, CHECKS] }).press(down);
    expect(border(panel)).toMatch(/^Sends: PostgreSQL \(guess\) +0 of 2 answered$/);
    expect(border(panel.press(tab).type(" "))).toMatch(/^Sends: Lint +1 of 2 answered$/);
    expect(panel.press(tab, enter).answers()[0]).toEqual({ selected: ["PostgreSQL"], prefilled: true });
  });

  test("is what Enter sends in a lone question, which says so", () => {
    const panel = openPanel(DATABASE).type("1").press(down);
    expect(border(panel)).toBe("Sends: SQLite");
    expect(panel.press(enter).answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("starts on an own answer that was given elsewhere", () => {
    const panel = openPanel({ questions: [DATABASE, CHECKS] });
    panel.world.change(panel.id, 0, { text: "DuckDB", state: "confirmed" });
    expect(panel.press(enter, enter, enter).answers()[0]).toEqual({ text: "DuckDB" });
  });
});

describe("a dropped picture", () => {
  const paths = ["/tmp/a\\ \\(1\\).png", "'/tmp/my shot.JPG'", "file:///tmp/x%23y.webp", "C:\\pics\\a.gif"];

  test.each(paths)("%s goes to the note, and displaces no pick or guess", (path) => {
    const drop = (panel) => panel.press(pasted(`${path} `), enter).answers();
    expect(drop(openPanel(DATABASE).type("2"))).toEqual([{ selected: ["SQLite"], note: path }]);
    expect(drop(openPanel({ ...DATABASE, guess: "MySQL" }))).toEqual([{ selected: ["MySQL"], note: path }]);
    expect(drop(openPanel(SERVICES).type("437"))).toEqual([{ selected: ["auth-service-437"], note: path }]);
  });

  test("is the answer where there is none to displace, or on the row for an own one", () => {
    const drop = (panel) => panel.press(pasted("/tmp/a.png"), enter).answers();
    expect(drop(openPanel(DATABASE))).toEqual([{ text: "/tmp/a.png" }]);
    expect(drop(openPanel({ ...DATABASE, guess: "MySQL" }).press(down))).toEqual([{ text: "/tmp/a.png" }]);
  });
});

describe("digits", () => {
  test("pick at full width too", () => {
    expect(openPanel(DATABASE).type("２").press(enter).answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("pick afresh after a pause", () => {
    const wait = clock();
    const panel = openPanel(DATABASE).type("1");
    wait(3000);
    expect(panel.type("2").press(enter).answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("and a space are no text in a multiple choice", () => {
    expect(openPanel(CHECKS).type("13 ").press(enter).answers()).toEqual([{ selected: ["Lint", "Tests"] }]);
  });
});

describe("a long list", () => {
  test.each(["437", "auth 437", "437 auth"])("is searched by “%s”", (words) => {
    expect(openPanel(SERVICES).type(words).press(enter).answers()).toEqual([{ selected: ["auth-service-437"] }]);
  });

  test("does not send a pick that a search hides", () => {
    const panel = openPanel({ questions: [SERVICES, { ...DATABASE, guess: "MySQL" }] });
    panel.mouse("auth-service-002");
    expect(border(panel.type("437"))).toContain("Sends: auth-service-002");
    expect(panel.press(shiftTab, enter).result()).toBeUndefined();
    expect(panel.screen()).toContain("“437” is only a search");
  });

  test("keeps its search and its own words in the draft", () => {
    expect(reopened(openPanel(SERVICES).type("43")).type("7").focused()).toContain("auth-service-437");
    expect(border(reopened(openPanel(SERVICES).type("none of")).type(" these"))).toBe("Sends: “none of these”");
  });

  test("keeps own words beside ticks, on the way to another question too", () => {
    const panel = openPanel({ questions: [LANGUAGES, { ...DATABASE, guess: "MySQL" }] });
    panel.mouse("Rust");
    panel.type("Haskell").press(tab, tab, enter);
    expect(panel.answers()[0]).toEqual({ selected: ["Rust"], text: "Haskell" });
  });

  test("keeps an own answer that is the start of an option ticked later", () => {
    const panel = openPanel(LANGUAGES);
    panel.mouse("Type something");
    panel.type("Java").mouse("JavaScript");
    expect(panel.press(enter).answers()).toEqual([{ selected: ["JavaScript"], text: "Java" }]);
  });
});

describe("text that will not be sent", () => {
  test("is marked when a pick displaces it, and comes back on its row", () => {
    const panel = openPanel(DATABASE).type("DuckDB");
    panel.mouse("MySQL");
    expect([panel.screen(), border(panel)]).toEqual([expect.stringContaining("(not sent) DuckDB"), "Sends: MySQL"]);
    expect(panel.press(down, enter).answers()).toEqual([{ text: "DuckDB" }]);
  });

  test("is seen marked before Enter sends without it", () => {
    const panel = openPanel(DATABASE).type("DuckDB").press(up, enter);
    expect([panel.result(), panel.screen()]).toEqual([undefined, expect.stringContaining("(not sent) DuckDB")]);
    expect(panel.press(enter).answers()).toEqual([{ selected: ["MySQL"] }]);
  });

  test("stops the sending, if it is an Ask back that was never closed", () => {
    const panel = openPanel({ ...DATABASE, guess: "SQLite" })
      .press(ctrlT)
      .type("Why?")
      .press(up, enter);
    expect([panel.result(), panel.screen()]).toEqual([undefined, expect.stringContaining("has not been sent")]);
    expect(panel.press(esc).screen()).toContain("Ask back: (not sent) Why?");
    expect(panel.press(enter).answers()).toEqual([{ selected: ["SQLite"] }]);
  });
});

describe("another panel goes on", () => {
  test("in the Ask back", () => {
    const panel = openPanel({ ...DATABASE, guess: "SQLite" })
      .press(ctrlT)
      .type("Why");
    reopened(panel).type("?").press(enter);
    expect(panel.result()).toMatchObject({ status: "clarify", note: "Why?" });
  });

  test("in the note, which is on the question whatever is picked later", () => {
    const panel = openPanel(DATABASE).type("2").press(ctrlN).type("one");
    const other = reopened(panel).type(" host").press(enter, down);
    expect(other.screen()).toContain("Note on this question: one host");
    other.press(enter);
    expect(panel.answers()).toEqual([{ selected: ["MySQL"], note: "one host" }]);
  });
});

test("no key in the reader sends", () => {
  const panel = openPanel({ ...DATABASE, guess: "SQLite", context: "The legacy table.\n".repeat(80) }).press(ctrlO);
  panel.type("/legacy").press(enter, enter).type("2 ").press(enter, KEY.newline);
  expect(panel.result()).toBeUndefined();
  expect(panel.world.store.get(panel.id).draft.answers[0]).toMatchObject({ text: "", picks: null });
});

test.each([
  ["/model", undefined],
  ["/usr/local", "answered"],
])("“%s” is checked first only if it is a command", async (text, status) => {
  const provider = { getSuggestions: async () => ({ items: [{ value: "model" }], prefix: "/" }) };
  const panel = openPanel(DATABASE, { completions: () => provider });
  await Promise.resolve();
  expect(panel.type(text).press(enter).result()?.status).toBe(status);
  expect(panel.press(enter).answers()).toEqual([{ text }]);
});

test.each([
  ["short", "all:\n\tcc -o a a.c"],
  ["collapsed", "id\tname\n".repeat(40).trim()],
])("tabs in a %s paste arrive, through more typing and another panel", (_name, text) => {
  const panel = openPanel({ question: "Paste it?" })
    .press(pasted(text.replaceAll("\n", "\r")))
    .type("!");
  reopened(panel).type("?!").press(backspace, enter);
  expect(panel.answers()).toEqual([{ text: `${text}!?` }]);
});

describe("our own keys", () => {
  test("make way for Pi's keybindings, and the hint follows", () => {
    const panel = openPanel(DATABASE, { keys: { "tui.select.down": ["down", "ctrl+n"] } });
    expect(panel.screen()).toContain("alt+n note");
    expect(panel.screen()).not.toContain("ctrl+n");
    expect(panel.press(ctrlN, "\x1bn").type("x").press(enter, enter).answers()).toEqual([
      { selected: ["SQLite"], note: "x" },
    ]);
  });

  test("move with the setting", () => {
    const settings = { "keys.askBack": "f9", "keys.reader": "alt+v", "keys.window": "ctrl+t" };
    const panel = openPanel({ ...DATABASE, context: "Facts." }, { settings, columns: 120 });
    expect(panel.screen()).toMatch(/alt\+v read.*f9 ask back.*ctrl\+t window/);
    expect(panel.press(ctrlT).effects).toEqual(["window"]);
    expect([panel.press("\x1bv").focused(), panel.press("\x1bv").focused()]).toEqual([undefined, " → 1. PostgreSQL"]);
    expect(panel.press("\x1b[20~").type("Why?").press(enter).result().status).toBe("clarify");
  });
});

describe("a secret", () => {
  const SECRET = { question: "API key?", secret: true };

  test("is masked until it is revealed, and only its path is sent", async () => {
    const kept = [];
    const panel = openPanel(SECRET, { keepSecret: async (value) => `/secrets/${kept.push(value)}` });
    panel.type("2k-").press(pasted(" a\tb "), backspace);
    expect(panel.screen()).toMatch(/•{7} +7 characters\n.*will not go to the model/);
    expect(panel.press("\x13").screen()).toContain("2k- a");
    panel.press(enter);
    await expect.poll(panel.result).toMatchObject({ answers: [{ secret: "/secrets/1" }] });
    expect(kept).toEqual(["2k- a\tb"]);
    expect(JSON.stringify([panel.world.branch, panel.world.store.get(panel.id)])).not.toContain("2k-");
  });

  test("that cannot be saved keeps the question open, and says why", async () => {
    const panel = openPanel(SECRET, { keepSecret: () => Promise.reject(new Error("the disk is full")) });
    panel.type("key").press(enter);
    await expect.poll(panel.screen).toMatch(/•••[\s\S]*the disk is full/);
    expect(panel.result()).toBeUndefined();
  });
});

test("at 80x24 a context and a preview can both be read, and every way out has its hint", () => {
  const context = `## Why\n\n${"The queue backs up at noon, and writes wait. ".repeat(12)}`;
  const screen = openPanel({ ...SAMPLES.preview.call, context }).screen();
  expect(screen.match(/queue backs up/g).length).toBeGreaterThanOrEqual(2);
  expect(screen.match(/^ │/gm).length).toBeGreaterThanOrEqual(4);
  expect(screen).toMatch(/ask back[\s\S]*cancel/);
});

const planned = runs(150);
const timeout = 120_000 + planned.numRuns * 200;

test("after any keys, clicks and askings back, what is sent is what the panel showed", { timeout }, async () => {
  const world = playground();
  await fc.assert(
    fc.asyncProperty(calls(), sequences(anyMove, 24), (call, moves) => play(world, call, moves)),
    planned,
  );
  expect(world.sent.panel).toBeGreaterThan(planned.numRuns / 2);
});

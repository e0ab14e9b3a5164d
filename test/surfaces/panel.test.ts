import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { conformance } from "../support/conformance.ts";
import { KEY, openPanel, panelOn, pasted, theme } from "../support/panel.ts";

const { up, down, enter, esc, tab, shiftTab, ctrlA, ctrlC, ctrlN, ctrlT, backspace } = KEY;
const DATABASE = { question: "Which database?", header: "Database", options: ["PostgreSQL", "SQLite", "MySQL"] };
const CHECKS = { question: "Which checks?", header: "Checks", options: ["Lint", "Types", "Tests"], multiple: true };
const FILES = { question: "Which file?", options: Array.from({ length: 2000 }, (_, index) => `file-${index}.ts`) };
const one = (question, options) => openPanel({ questions: [question] }, options);

conformance("panel", (store, id) => {
  const panel = panelOn(store, id);
  const { questions } = store.get(id).request;
  return {
    answer(steps) {
      steps.forEach((step, q) => {
        if (!step) {
          panel.press(tab);
          return;
        }
        if (step.note) panel.press(ctrlN).type(step.note).press(enter);
        panel.type((step.picks ?? []).map((pick) => pick + 1).join(""));
        if (step.text && step.picks) while (!panel.focused().includes("Type something")) panel.press(down);
        panel.type(step.text ?? "");
        if (step.skip && questions[q].options.length > 0) panel.type("S");
        panel.press(enter);
      });
      if (questions.length > 1) panel.press(enter);
    },
    cancel: () => panel.press(ctrlC),
    askBack: (text) => panel.press(ctrlT).type(text).press(enter),
    isShowing: () => !store.get(id).outcome && panel.screen().includes("enter"),
    stop() {},
  };
});

describe("guesses", () => {
  test("one key takes a guess, which shows with its reason", () => {
    const panel = one({ ...DATABASE, guess: "SQLite, since it runs on one host" });
    expect(panel.focused()).toBe(" → 2. SQLite  Recommended, since it runs on one host");
    expect(panel.press(enter).answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("two keys take any number, seen and marked", () => {
    const questions = [
      { ...DATABASE, guess: "MySQL" },
      { ...CHECKS, guess: "Lint, Tests" },
      { question: "Name?", guess: "ledger" },
    ];
    const panel = openPanel({ questions }).press(shiftTab);
    expect(panel.screen()).toMatch(/MySQL \(guess\)\n.*Lint, Tests \(guess\)\n.*“ledger” \(guess\)/);
    expect(panel.press(enter).answers()).toEqual([
      { selected: ["MySQL"], prefilled: true },
      { selected: ["Lint", "Tests"], prefilled: true },
      { text: "ledger", prefilled: true },
    ]);
  });

  test("Enter takes a free-text guess, and typing replaces it", () => {
    const question = { question: "Name?", guess: "ledger" };
    expect(one(question).press(enter).answers()).toEqual([{ text: "ledger" }]);
    expect(one(question).type("books").press(enter).answers()).toEqual([{ text: "books" }]);
    expect(one(question).press("\x1b[F").type("s").press(enter).answers()).toEqual([{ text: "ledgers" }]);
  });
});

describe("typing", () => {
  test.each(["2 replicas", "SQLite please", "12", "3.5", "S3", "9", "日本語"])("“%s” arrives as typed", (text) => {
    expect(one(DATABASE).type(text).press(enter).answers()).toEqual([{ text }]);
  });

  test("a digit picks, Shift+S focuses Skip, and neither sends", () => {
    const panel = one(DATABASE).type("3");
    expect([panel.focused(), panel.result()]).toEqual([" → 3. MySQL ✓", undefined]);
    expect(one(DATABASE).type("S").focused()).toContain("Skip");
  });

  test("a digit that is a label means that label", () => {
    expect(
      one({ question: "Workers?", options: [4, 2, 1] })
        .type("1")
        .press(enter)
        .answers(),
    ).toEqual([{ selected: ["1"] }]);
  });

  test("in a multiple choice digits tick, and typing on takes the ticks back", () => {
    expect(one(CHECKS).type("13").press(enter).answers()).toEqual([{ selected: ["Lint", "Tests"] }]);
    expect(one(CHECKS).type("13 more").press(enter).answers()).toEqual([{ text: "13 more" }]);
  });

  test("Ctrl+A ticks all or none, and is line start inside text", () => {
    expect(one(CHECKS).press(ctrlA, enter).answers()).toEqual([{ selected: ["Lint", "Types", "Tests"] }]);
    expect(one(CHECKS).press(ctrlA, ctrlA, down, enter).answers()).toEqual([{ selected: ["Types"] }]);
    expect(one(CHECKS).type("b").press(ctrlA).type("a").press(enter).answers()).toEqual([{ text: "ab" }]);
  });

  test("text typed beside ticks is sent with them", () => {
    expect(one(CHECKS).type(" ").type("fuzz").press(enter).answers()).toEqual([{ selected: ["Lint"], text: "fuzz" }]);
  });

  test("an empty own answer neither sends nor cancels", () => {
    const panel = one(DATABASE).press(up, up, enter, enter).type(" ").press(enter);
    expect([panel.result(), panel.effects]).toEqual([undefined, []]);
  });

  test("a large paste is sent in full after its field was left and entered again", () => {
    const text = Array.from({ length: 200 }, (_, index) => `line ${index}`).join("\n");
    const panel = openPanel({ questions: [DATABASE, "Name?"] })
      .press(pasted(text), esc, tab, shiftTab)
      .type("!");
    expect(panel.press(enter, enter, enter).answers()).toEqual([{ text: `${text}!` }, { skipped: true }]);
  });

  test("Up and Down move inside several lines before they leave them", () => {
    const panel = one(DATABASE).type("a").press(KEY.newline).type("b").press(up).type("!").press(down).type("?");
    expect(panel.press(enter).answers()).toEqual([{ text: "a!\nb?" }]);
  });

  test("the cursor stays in view in a long answer", () => {
    const panel = one({ question: "Notes?" }, { rows: 12 });
    for (let line = 0; line < 30; line++) panel.type(`line ${line}`).press(KEY.newline);
    expect(panel.type("the end").screen()).toContain("the end");
  });

  test("without an own-answer row, typing picks nothing", () => {
    const panel = one({ ...DATABASE, allowFreeform: false }).type("x");
    expect(panel.screen()).toContain("Choose one of the options.");
    expect(panel.screen()).not.toContain("Type something");
  });

  const DEPLOY = { question: "Deploy?", options: ["Yes", "No"], allowFreeform: false };

  test.each([
    ["n", "No"],
    ["No", "No"],
    ["yes", "Yes"],
  ])("without an own-answer row, %j and Enter answer %s", (keys, label) => {
    expect(one(DEPLOY).type(keys).press(enter).answers()).toEqual([{ selected: [label] }]);
  });

  test.each(["wait", "yes but later", "only 1", "Stop", `q${backspace}`])(
    "without an own-answer row, %j and Enter send neither the focus nor the guess",
    (keys) => {
      const panel = one({ ...DEPLOY, guess: "Yes" }).type(keys);
      expect(panel.press(enter).result()).toBeUndefined();
      expect(panel.screen()).toContain("cannot be sent. Choose one of the options.");
      expect(panel.type("2").press(enter).answers()).toEqual([{ selected: ["No"] }]);
    },
  );
});

describe("search", () => {
  test("file-1777 answers file-1777.ts", () => {
    expect(one(FILES).type("file-1777").press(enter).answers()).toEqual([{ selected: ["file-1777.ts"] }]);
    expect(one(FILES).type("1777").press(enter).answers()).toEqual([{ selected: ["file-1777.ts"] }]);
  });

  test("matches are highlighted", () => {
    expect(
      one(FILES)
        .type("1777")
        .render()
        .find((line) => line.includes("→")),
    ).toContain(theme.fg("warning", "1777"));
  });

  test("deleting the search brings the list back", () => {
    expect(one(FILES).type("zz").press(backspace, backspace).screen()).toContain("file-1.ts");
  });
});

describe("nothing by accident", () => {
  const TABLES = {
    question: "Tables?",
    options: "users orders payments invoices products sessions audit_log notes allocations teams".split(" "),
  };

  test.each(["all of them except audit", "a new table"])("“%s” ticks nothing in a long list", (text) => {
    expect(
      one({ ...TABLES, multiple: true })
        .type(text)
        .press(enter)
        .answers(),
    ).toEqual([{ text }]);
  });

  test("a search is no answer", () => {
    expect(
      one({ ...TABLES, multiple: true })
        .type("ord")
        .press(esc)
        .type(" ")
        .press(down, enter)
        .answers(),
    ).toEqual([{ selected: ["orders"] }]);
    expect(
      openPanel({ questions: [TABLES, "Name?"] })
        .type("paym")
        .press(shiftTab)
        .screen(),
    ).toMatch(/Tables\? +nothing yet/);
  });

  test("guessed ticks beside an own answer stay marked as a guess", () => {
    expect(
      one({ ...CHECKS, guess: "Lint" })
        .type("fuzz")
        .press(enter)
        .answers(),
    ).toEqual([{ selected: ["Lint"], text: "fuzz", prefilled: true }]);
  });

  test("Enter does not put back the tick that was just removed", () => {
    expect(
      one({ ...CHECKS, guess: "Lint" })
        .type(" ")
        .press(enter)
        .result(),
    ).toBeUndefined();
  });

  test("S means the option S, where there is one", () => {
    expect(
      one({ question: "Size?", options: ["M", "S"] })
        .type("S")
        .press(enter)
        .answers(),
    ).toEqual([{ selected: ["S"] }]);
  });

  test("a stray key, once deleted, gives the pick back", () => {
    const panel = openPanel({ questions: [{ ...DATABASE, guess: "SQLite" }, "Name?"] }).press(up, enter, enter, tab);
    expect(panel.type("x").press(backspace, shiftTab, enter).answers()[0]).toEqual({ selected: ["PostgreSQL"] });
  });
});

describe("questionnaires", () => {
  test("sending with a gap goes to that question", () => {
    const panel = openPanel({ questions: [{ ...DATABASE, guess: "SQLite" }, CHECKS] }).press(shiftTab, enter);
    expect(panel.result()).toBeUndefined();
    expect(panel.screen()).toMatch(/Which checks\?[\s\S]*Answer “Checks”, or skip it/);
  });

  test("Enter goes to the next unanswered question, then to Submit", () => {
    const panel = openPanel({ questions: [DATABASE, CHECKS] }).press(KEY.right, enter);
    expect(panel.screen()).toContain("Which database?");
    expect(panel.press(enter).screen()).toContain("Send these answers?");
  });

  test("a required question has no Skip, and takes no blank", () => {
    const panel = one({ question: "Name?", required: true }).press(enter);
    expect(panel.result()).toBeUndefined();
    expect(panel.screen()).toMatch(/needs an answer/);
    expect(panel.screen()).not.toContain("Skip");
  });

  test("on Submit, the note is on the whole request", () => {
    const panel = openPanel({ questions: [DATABASE, CHECKS] })
      .press(enter, enter, ctrlN)
      .type("be quick");
    expect(panel.press(enter, enter).result().note).toBe("be quick");
  });

  test("asking back keeps the picks, and they return with the next call", () => {
    const call = { questions: [DATABASE, CHECKS] };
    const panel = openPanel(call).press(down, enter).type("3").press(ctrlT).type("Why?").press(enter);
    expect(panel.result()).toMatchObject({
      status: "clarify",
      answers: [{ selected: ["SQLite"] }, { selected: ["Tests"] }],
    });
    const id = panel.world.ask(call);
    panelOn(panel.world.store, id).press(enter, enter);
    expect(panel.world.result(id).answers.map(({ selected }) => selected)).toEqual([["SQLite"], ["Tests"]]);
  });
});

describe("leaving", () => {
  test("Esc leaves the field, then puts the panel away, and the text stays", () => {
    const panel = one(DATABASE).type("Duck").press(esc);
    expect([panel.focused(), panel.effects]).toEqual([expect.stringContaining("Duck"), []]);
    expect(panel.press(esc).effects).toEqual(["putAway"]);
    expect(panel.type("DB").press(enter).answers()).toEqual([{ text: "DuckDB" }]);
  });

  test("Ctrl+C wants a second press in a row once something is entered", () => {
    const panel = one(DATABASE).type("x").press(ctrlC);
    expect(panel.screen()).toContain("again");
    expect(panel.type("y").press(ctrlC).result()).toBeUndefined();
    expect(panel.press(ctrlC).result().status).toBe("cancelled");
  });
});

describe("a panel that is opening", () => {
  function tap(panel) {
    panel.press(enter);
    vi.advanceTimersByTime(120);
    return panel;
  }

  function opening(isByPerson, isAfterEnter = false, call = { questions: [{ ...DATABASE, guess: "SQLite" }] }) {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const panel = openPanel(call);
    panel.panel.willShow({ isByPerson, isAfterEnter });
    return panel;
  }

  test("by itself takes no key from before its first frame, however long that takes", () => {
    const panel = opening(false);
    vi.advanceTimersByTime(5000);
    panel.press("3", enter, ctrlC);
    vi.advanceTimersByTime(310);
    expect(tap(panel).answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("by itself ignores Enter for 300 ms, and a held Enter for as long as it repeats", () => {
    const panel = opening(false);
    panel.render();
    vi.advanceTimersByTime(290);
    for (let repeat = 0; repeat < 30; repeat++) {
      panel.press(enter);
      vi.advanceTimersByTime(33);
    }
    expect(panel.result()).toBeUndefined();
    vi.advanceTimersByTime(100);
    expect(tap(panel).result().status).toBe("answered");
  });

  test.each([
    [true, 250],
    [false, 500],
    [true, 660],
  ])("after an Enter (by the person: %s) ignores its repeats, which start at %i ms", (isByPerson, delay) => {
    const panel = opening(isByPerson, true);
    panel.render();
    vi.advanceTimersByTime(delay);
    for (let repeat = 0; repeat < 90; repeat++) {
      panel.press(enter);
      vi.advanceTimersByTime(33);
    }
    vi.advanceTimersByTime(200);
    expect(panel.result()).toBeUndefined();
    expect(tap(panel).result().status).toBe("answered");
  });

  test.each([
    [250, 33],
    [500, 90],
    [660, 40],
  ])("takes one step for an Enter that is held, and repeats after %i ms every %i", (delay, every) => {
    const panel = opening(true, false, { questions: [DATABASE, CHECKS, "Name?"] });
    const { store } = panel.world;
    panel.render();
    vi.advanceTimersByTime(2000);
    for (const tab of [1, 2, 3]) {
      panel.press(enter);
      vi.advanceTimersByTime(delay);
      for (let repeat = 0; repeat < 40; repeat++) {
        panel.press(enter);
        vi.advanceTimersByTime(every);
      }
      vi.advanceTimersByTime(200);
      expect([store.get(panel.id).draft.tab, panel.result()]).toEqual([tab, undefined]);
    }
    expect(tap(panel).result().status).toBe("answered");
  });

  test("takes each of several quick presses of Enter", () => {
    const panel = opening(true, false, { questions: [DATABASE, CHECKS, "Name?"] });
    panel.render();
    vi.advanceTimersByTime(5);
    for (let press = 0; press < 4; press++) tap(panel);
    expect(panel.result().status).toBe("answered");
  });

  test("after an Enter takes a new press of it", () => {
    const panel = opening(true, true);
    panel.render();
    vi.advanceTimersByTime(500);
    panel.press(enter);
    vi.advanceTimersByTime(100);
    expect(panel.answers()).toEqual([{ selected: ["SQLite"] }]);
  });

  test("for the person takes their typing at once, and Enter once it has been seen", () => {
    const panel = opening(true).press("3", enter);
    expect(panel.result()).toBeUndefined();
    vi.advanceTimersByTime(5);
    expect(tap(panel).answers()).toEqual([{ selected: ["MySQL"] }]);
  });
});

test("Pi's keybindings apply", () => {
  const panel = one(DATABASE, { keys: { "tui.select.down": "ctrl+j", "tui.select.confirm": "ctrl+y" } });
  expect(panel.screen()).toContain("ctrl+y send");
  expect(panel.press("\x1b[106;5u", "\x19").answers()).toEqual([{ selected: ["SQLite"] }]);
});

test("the mouse switches tabs, focuses, ticks and places the cursor, and never sends", () => {
  const panel = openPanel({ questions: [DATABASE, CHECKS, "Name?"] });
  panel.mouse("MySQL");
  panel.mouse("MySQL");
  expect(panel.focused()).toContain("MySQL");
  expect(panel.mouse("Which database?")).toBeUndefined();
  panel.press(enter).mouse("Types");
  panel.mouse("Name");
  panel.type("ab cd").mouse("cd");
  panel.type("X").mouse("Submit");
  expect(panel.result()).toBeUndefined();
  expect(panel.press(enter).answers()).toEqual([{ selected: ["MySQL"] }, { selected: ["Types"] }, { text: "ab Xcd" }]);
});

test("an edit from another surface shows at once, and typing goes on from it", () => {
  const panel = one({ question: "Name?" }).type("led");
  const { store } = panel.world;
  store.edit(panel.id, withAnswer(store.get(panel.id).draft, 0, { text: "ledger" }));
  expect(panel.type("s").press(enter).answers()).toEqual([{ text: "ledgers" }]);
});

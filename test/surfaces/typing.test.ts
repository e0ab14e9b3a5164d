// Typing and searching send only what was meant. The panel stands for every surface, since the reducer decides.
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { matchedSpans } from "../../src/core/search.ts";
import { KEY, openPanel, pasted } from "../support/panel.ts";

const { up, down, enter, esc, tab, shiftTab, ctrlC, ctrlN } = KEY;
const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "MySQL"] };
const PLACES = {
  question: "Where?",
  options: [
    ..."United Kingdom,United States,São Paulo,Łódź,Zürich,France,Spain,Peru,Chad".split(","),
    { label: "Japan", description: "The Tokyo office" },
  ],
};
const SEVERAL = { ...PLACES, multiple: true };
const border = (panel) => panel.lines().at(-1).replace(/─+/g, "").trim();

describe("a search", () => {
  test.each([
    ["sao", "São Paulo"],
    ["SA\u0303O", "São Paulo"],
    ["lodz", "Łódź"],
    ["zurich", "Zürich"],
    ["tokyo", "Japan"],
    ["japan office", "Japan"],
  ])("for “%s” sends %s", (words, label) => {
    expect(openPanel(PLACES).type(words).press(enter).answers()).toEqual([{ selected: [label] }]);
  });

  test.each([
    ["cote d'ivoire", "Côte d’Ivoire"],
    ["القاهرة", "القَاهِرَة"],
  ])("for “%s” finds %s, as it is printed", (words, label) => {
    const panel = openPanel({ ...PLACES, options: [...PLACES.options, label] });
    expect(panel.type(words).press(enter).answers()).toEqual([{ selected: [label] }]);
  });

  test("highlights the letters as they are written", () => {
    const matches = (label, query) =>
      matchedSpans(label, query).flatMap(({ runs }) => runs.filter((run) => run.isMatch).map((run) => run.text));
    expect(matches("Große São", "sao")).toEqual(["São"]);
    expect(matches("**Cafe\u0301** noir", "cafe n")).toEqual(["Cafe\u0301", " n"]);
  });

  test("lets Select all take only the rows that contain it", () => {
    const options = ["secret.ts", "src/core/result.ts", "a/Secrets.md", ...PLACES.options];
    const panel = openPanel({ ...SEVERAL, options }).type("secret");
    expect(panel.screen()).toContain("ctrl+a all");
    expect(panel.press(KEY.ctrlA, enter, enter).answers()).toEqual([{ selected: ["secret.ts", "a/Secrets.md"] }]);
  });

  test("that lists an option becomes text only in the own answer, where it is seen first", () => {
    const panel = openPanel(PLACES).type("peru").press(down);
    expect(border(panel)).toBe("Sends: nothing yet");
    expect(panel.press(enter).result()).toBeUndefined();
    expect(panel.press(enter).answers()).toEqual([{ text: "peru" }]);
  });

  describe("that lists nothing after a pick", () => {
    function searched() {
      const panel = openPanel(PLACES).type("fra");
      panel.mouse("France");
      return panel.type("Spian");
    }

    test("sends nothing, however often Enter is pressed", () => {
      const panel = searched().press(enter, enter, enter);
      expect([panel.result(), border(panel)]).toEqual([undefined, "Sends: France"]);
      expect(panel.focused()).toContain("Search: Spian");
    });

    test("is kept as not sent when it is given up", () => {
      const panel = searched().press(esc);
      expect(panel.screen()).toContain("(not sent) Spian");
      expect(panel.press(enter).answers()).toEqual([{ selected: ["France"] }]);
    });

    test("can be made the answer", () => {
      expect(searched().press(down, enter, enter).answers()).toEqual([{ text: "Spian" }]);
    });
  });
});

describe("in a long multiple choice", () => {
  test("a space is part of the search, and Enter ticks without sending", () => {
    const panel = openPanel(SEVERAL).type("united ");
    expect(border(panel)).toBe("Sends: nothing yet");
    expect(panel.type("st").press(enter).result()).toBeUndefined();
    expect(panel.type("peru").press(enter, enter).answers()).toEqual([{ selected: ["United States", "Peru"] }]);
  });

  test("a space ticks the row that an arrow went to", () => {
    const panel = openPanel(SEVERAL).type("united").press(down, up).type(" ");
    expect(panel.press(enter).answers()).toEqual([{ selected: ["United Kingdom"] }]);
  });

  test("ticks outlast a typo, and a skip that is taken back", () => {
    const panel = openPanel(SEVERAL).type("peru").press(enter).type("chda ");
    expect(border(panel)).toBe("Sends: Peru + “chda”");
    panel.mouse("Skip");
    panel.mouse("Skip");
    expect(border(panel)).toBe("Sends: Peru + “chda”");
  });

  test("any words stay as they were typed, and tick nothing", async () => {
    const words = fc.array(fc.constantFrom("united", "peru", "Chad", "Spain", "of", "zzz", "2"), { maxLength: 4 });
    await fc.assert(
      fc.property(fc.constantFrom("united", "peru", "Spain"), words, (first, rest) => {
        const text = `${[first, ...rest].join(" ")} `;
        const panel = openPanel(SEVERAL).type(text);
        expect(panel.world.store.get(panel.id).draft.answers[0]).toMatchObject({ picks: null, search: text });
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

test("a capital S starts a word, however long the next letter takes", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const panel = openPanel(DATABASE).type("S");
  vi.advanceTimersByTime(5000);
  expect(panel.type("3 is fine").press(enter).answers()).toEqual([{ text: "S3 is fine" }]);
});

describe("an Enter that follows one in a text", () => {
  test("stops once at an option that is only focused", () => {
    const panel = openPanel(DATABASE).press(ctrlN).type("hm").press(enter, enter);
    expect([panel.result(), panel.screen()]).toEqual([undefined, expect.stringContaining("Nothing is picked")]);
    expect(panel.press(enter).answers()).toEqual([{ selected: ["PostgreSQL"], note: "hm" }]);
  });

  test("picks nothing in the next question", () => {
    const panel = openPanel({ questions: ["Name?", DATABASE] }).type("ledger");
    expect(panel.press(enter, enter, tab).screen()).toMatch(/database\? +nothing yet/);
  });

  test("takes the guess", () => {
    const panel = openPanel({ ...DATABASE, guess: "MySQL" }).press(ctrlN);
    expect(panel.type("hm").press(enter, enter).answers()).toEqual([{ selected: ["MySQL"], note: "hm" }]);
  });
});

test("a picture alone makes no required choice, attached or dropped", () => {
  const call = {
    questions: [
      { question: "Deploy?", options: ["Yes", "No"], required: true },
      { ...DATABASE, guess: "MySQL" },
    ],
  };
  const attached = openPanel(call);
  attached.world.change(attached.id, 0, { images: ["/tmp/a.png"] });
  for (const panel of [attached, openPanel(call).press(pasted("/tmp/a.png"))])
    expect([panel.press(shiftTab, enter).result(), panel.screen()]).toEqual([
      undefined,
      expect.stringContaining("needs an answer"),
    ]);
});

test("a cancel sends no note, as its warning says", () => {
  const panel = openPanel(DATABASE).type("2").press(ctrlN).type("private").press(ctrlC);
  expect(panel.screen()).toContain("not sent");
  expect(panel.press(ctrlC).result().partial).toEqual([{ question: DATABASE.question, selected: ["SQLite"] }]);
});

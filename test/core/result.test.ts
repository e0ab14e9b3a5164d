import { describe, expect, test } from "vitest";
import { inlineSpans, plainText } from "../../src/core/inline.ts";
import { unsentTexts } from "../../src/core/unsent.ts";
import { memoryStore } from "../support/store.ts";

const DATABASE = { question: "Database", options: ["PostgreSQL", "SQLite"] };

/** `answers` are laid over the blank ones. */
async function settle(questions, answers, { intent = "send", context = "background", ...rest } = {}) {
  const { store, ask, result } = memoryStore();
  const id = ask({ questions, context });
  const { draft } = store.get(id);
  store.edit(id, { ...draft, ...rest, answers: draft.answers.map((blank, q) => ({ ...blank, ...answers[q] })) });
  const submitted = await store.submit(id, { intent, via: "test" });
  return { submitted, result: result(id), item: store.get(id) };
}

describe("the result", () => {
  test("is compact JSON in a fixed order", async () => {
    const answers = [{ picks: [1], note: "WAL mode" }, { text: " ledger " }, { state: "skipped" }];
    const { result } = await settle([DATABASE, "Name", "Cache"], answers, { note: "keep it small" });
    expect(JSON.stringify(result)).toBe(
      '{"status":"answered","answers":[{"question":"Database","selected":["SQLite"],"note":"WAL mode"},{"question":"Name","text":"ledger"},{"question":"Cache","skipped":true}],"note":"keep it small"}',
    );
  });

  test("clips a 200 KB question", async () => {
    const { result } = await settle(["why ".repeat(50_000)], [{ text: "x" }]);
    expect(result.answers[0].question).toHaveLength(120);
  });

  test("marks a guess that was not picked, and only that", async () => {
    const guessed = { ...DATABASE, guess: "SQLite" };
    const { result } = await settle([guessed, guessed], [{ row: 0 }, { picks: [1] }]);
    expect(result.answers).toEqual([
      { question: "Database", selected: ["SQLite"], prefilled: true },
      { question: "Database", selected: ["SQLite"] },
    ]);
  });

  test("has a picture beside a guess and beside a skip", async () => {
    const images = ["/pictures/a.png"];
    const { result } = await settle(
      [{ ...DATABASE, guess: "SQLite" }, "Name"],
      [{ images }, { images, state: "skipped" }],
    );
    expect(result.answers).toEqual([
      { question: "Database", selected: ["SQLite"], images, prefilled: true },
      { question: "Name", skipped: true, images },
    ]);
  });

  test("of a cancel has confirmed answers only, and the rest stays readable", async () => {
    const { result, item } = await settle([DATABASE, "Name"], [{ picks: [0] }, { text: "half a thou" }], {
      intent: "cancel",
    });
    expect(result.partial).toEqual([{ question: "Database", selected: ["PostgreSQL"] }]);
    expect(unsentTexts(item.request, item.draft, item.outcome)).toEqual([{ label: "Name", text: "half a thou" }]);
  });

  test.each([
    [{}, { question: "Database" }],
    [{ row: 0 }, { question: "Database", option: "PostgreSQL" }],
  ])("of an Ask back says where the person was (%j)", async (answer, about) => {
    const asking = { intent: "clarify", askBack: "Why?", tab: 1 };
    const { result } = await settle(["Name", { ...DATABASE, guess: "SQLite" }], [{}, answer], asking);
    expect(result).toEqual({ status: "clarify", note: "Why?", about, next: expect.any(String) });
  });

  test.each(["send", "clarify", "cancel"])("has the comments, with their lines quoted (%s)", async (intent) => {
    const comments = [{ from: 2, to: 3, text: "Keep it for a week" }];
    const rest = {
      intent,
      comments,
      context: "Plan\nDrop the table\nat once\nDone",
      askBack: intent === "clarify" ? "Why?" : "",
    };
    const { result } = await settle([DATABASE], [{ picks: [0] }], rest);
    expect(result.comments).toEqual([
      { on: "context", lines: "2-3", quote: "Drop the table\nat once", text: "Keep it for a week" },
    ]);
  });

  test("is refused for a text over 1 MB, which stays in the draft", async () => {
    const text = "é".repeat(524_289);
    const { submitted, item } = await settle(["Log"], [{ text }]);
    expect(submitted).toEqual({ state: "refused", q: 0, message: expect.stringContaining("1 MB") });
    expect(item.draft.answers[0].text === text).toBe(true);
    expect((await settle(["Log"], [{ text: text.slice(1) }])).submitted.state).toBe("sent");
  });
});

describe("inline Markdown", () => {
  test.each([
    "__init__.py",
    "List<T>",
    "C:\\dir\\*",
    "*.ts and *.js",
    "src/**/*.ts",
    "a * b * c",
    "int *a, b* c",
    "snake_case_name",
  ])("leaves %s as it is", (text) => expect(plainText(text)).toBe(text));

  test("draws marks around whole words", () => {
    expect(inlineSpans("**a** `*b*` *c*").filter(({ style }) => style)).toEqual([
      { style: "bold", text: "a" },
      { style: "code", text: "*b*" },
      { style: "italic", text: "c" },
    ]);
  });
});

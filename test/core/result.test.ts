import { describe, expect, test } from "vitest";
import { inlineSpans, plainText } from "../../src/core/inline.ts";
import { unsentTexts } from "../../src/core/result.ts";
import { memoryStore } from "../support/store.ts";

const DATABASE = { question: "Database", options: ["PostgreSQL", "SQLite"] };

function settle(questions, edits, intent = "send") {
  const { store, ask, result } = memoryStore();
  const id = ask({ questions, context: "background" });
  store.edit(id, ...edits);
  const verdict = store.submit(id, { intent, via: "test" });
  return { verdict, result: result(id), item: store.get(id) };
}

describe("the result", () => {
  test("is compact JSON in a fixed order", () => {
    const { result } = settle(
      [DATABASE, "Name", "Cache"],
      [
        { type: "picks", q: 0, picks: [1] },
        { type: "note", q: 0, text: "WAL mode" },
        { type: "text", q: 1, text: " ledger " },
        { type: "skip", q: 2, skipped: true },
        { type: "note", text: "keep it small" },
      ],
    );
    expect(JSON.stringify(result)).toBe(
      '{"status":"answered","answers":[{"question":"Database","selected":["SQLite"],"note":"WAL mode"},{"question":"Name","text":"ledger"},{"question":"Cache","skipped":true}],"note":"keep it small"}',
    );
  });

  test("clips a 200 KB question", () => {
    const { result } = settle(["why ".repeat(50_000)], [{ type: "text", q: 0, text: "x" }]);
    expect(result.answers[0].question).toHaveLength(120);
  });

  test("marks a guess that was not picked, and only that", () => {
    const guessed = { ...DATABASE, guess: "SQLite" };
    const { result } = settle([guessed, guessed], [{ type: "picks", q: 1, picks: [1] }]);
    expect(result.answers.map(({ prefilled }) => prefilled)).toEqual([true, undefined]);
  });

  test("of a cancel has confirmed answers only, and the rest stays readable", () => {
    const edits = [
      { type: "picks", q: 0, picks: [0] },
      { type: "text", q: 1, text: "half a thou" },
    ];
    const { result, item } = settle([DATABASE, "Name"], edits, "cancel");
    expect(result.partial).toEqual([{ question: "Database", selected: ["PostgreSQL"] }]);
    expect(unsentTexts(item.request, item.draft, item.outcome)).toEqual([{ label: "Name", text: "half a thou" }]);
  });

  test("is refused for a text over 1 MB, which stays in the draft", () => {
    const text = "é".repeat(524_289);
    const { verdict, item } = settle(["Log"], [{ type: "text", q: 0, text }]);
    expect(verdict).toEqual({ ok: false, q: 0, message: expect.stringContaining("1 MB") });
    expect(item.draft.answers[0].text === text).toBe(true);
    expect(settle(["Log"], [{ type: "text", q: 0, text: text.slice(1) }]).verdict.ok).toBe(true);
  });
});

describe("inline Markdown", () => {
  test.each(["__init__.py", "List<T>", "C:\\dir\\*", "*.ts and *.js", "src/**/*.ts", "a * b * c", "snake_case_name"])(
    "leaves %s as it is",
    (text) => expect(plainText(text)).toBe(text),
  );

  test("draws marks around whole words", () => {
    expect(inlineSpans("**a** `*b*` *c*").filter(({ style }) => style)).toEqual([
      { style: "bold", text: "a" },
      { style: "code", text: "*b*" },
      { style: "italic", text: "c" },
    ]);
  });
});

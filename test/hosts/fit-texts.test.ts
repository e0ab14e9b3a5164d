import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fitTexts } from "../../src/hosts/mcp/fit-texts.ts";

function fit(...results) {
  const data = mkdtempSync(join(tmpdir(), "texts-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const texts = fitTexts(results, data, expect.unreachable);
  expect(Buffer.byteLength(texts.join())).toBeLessThanOrEqual(9000);
  return texts.map((text) => JSON.parse(text));
}

const read = (path) => readFileSync(path, "utf8");
const answered = (...texts) => ({ status: "answered", answers: texts.map((text) => ({ question: "Log?", text })) });

test("a result that fits is left as it is", () => {
  const result = answered("x".repeat(8000));
  expect(fit(result)).toEqual([result]);
});

test("the longest texts go into private files, and the others stay", () => {
  const texts = ["a line\n".repeat(5000), "8443", "語".repeat(4000), "y".repeat(3000)];
  const given = { ...answered(...texts), next: "Go on." };
  const [{ answers, next }] = fit(given);
  expect(answers.map(({ text, textFile }) => (textFile ? read(textFile) : text))).toEqual(texts);
  expect(answers.map(({ text }) => text.endsWith("…"))).toEqual([true, false, true, false]);
  expect([statSync(answers[0].textFile).mode & 0o777, next]).toEqual([
    0o600,
    expect.stringMatching(/^A field.* Go on\.$/),
  ]);
  expect(given.answers[0].text).toBe(texts[0]);
});

test("the limit holds for all results of a call together", () => {
  const [first, second] = fit(answered("a".repeat(5000)), { status: "clarify", note: "b".repeat(6000) });
  expect([first, read(second.noteFile)]).toEqual([answered("a".repeat(5000)), "b".repeat(6000)]);
});

test("many short comments go into a file before the answers do", () => {
  const comments = Array.from({ length: 300 }, (_, line) => ({
    on: "plan.md",
    lines: `${line}`,
    quote: "q",
    text: "No",
  }));
  const given = answered(...Array(20).fill("Yes"));
  const [result] = fit({ ...given, comments });
  expect([result.answers, JSON.parse(read(result.commentsFile))]).toEqual([given.answers, comments]);
});

test("so do the answers, if there are too many", () => {
  const given = answered(...Array(50).fill("z".repeat(400)));
  expect(JSON.parse(read(fit(given)[0].answersFile))).toEqual(given.answers);
});

test("a text stays whole in the result if its file cannot be written", () => {
  const [given, warnings] = [answered("x".repeat(20_000)), []];
  const [text] = fitTexts([given], import.meta.filename, (message) => warnings.push(message));
  expect([JSON.parse(text), warnings]).toEqual([given, [expect.stringContaining("ENOTDIR")]]);
});

test("many short results go into a file that the first names", () => {
  const [first, ...others] = Array.from({ length: 25 }, (_, index) => answered(`${index}${"語".repeat(150)}`));
  const [{ answers, otherResultsFile }] = fit(first, ...others);
  expect([answers, JSON.parse(read(otherResultsFile))]).toEqual([first.answers, others]);
});

import { expect, test } from "vitest";
import { byLine } from "../../src/core/by-line.ts";

test("only a line feed ends a line, wherever the chunks end", () => {
  const lines = [];
  const read = byLine((line) => lines.push(line));
  for (const chunk of ["a\u2028b", "\u2029c\nd", "", "\n\ne"]) read(chunk);
  expect(lines).toEqual(["a\u2028b\u2029c", "d", ""]);
});

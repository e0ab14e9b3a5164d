import * as fc from "fast-check";
import { expect, test } from "vitest";
import { editJsonText } from "../../src/hosts/shared/json-edit.ts";
import { parseJsonText } from "../../src/hosts/shared/json-text.ts";

const gap = fc.constantFrom("", " ", "\n", "\r\n  ", "\n\t", " // a, }\n", "/* b, ] */", "\n\n  // c\n  ");

/** The text of an object or a list, with any layout, comments and trailing comma. */
const container = (open, close, member) =>
  fc.tuple(fc.array(fc.tuple(gap, gap), { maxLength: 3 }), fc.boolean(), gap).map(([gaps, hasComma, end]) => {
    const members = gaps.map(([before, after], index) => before + member(index) + after);
    return open + members.join(",") + (hasComma && members.length > 0 ? "," : "") + end + close;
  });

test("what is added arrives, and removing it gives back every byte", async () => {
  const parts = fc.tuple(
    container("{", "}", (index) => `"k${index}": "//"`),
    container("[", "]", String),
    gap,
  );
  const value = fc.constantFrom("x", { a: [1, { b: 2 }] });
  await fc.assert(
    fc.property(parts, value, fc.boolean(), ([object, list, between], value, endsWithCr) => {
      const written = `{"object": ${object},${between}"list": ${list}}`;
      const text = endsWithCr ? written.replace(/\r?\n/g, "\r") : written;
      const data = parseJsonText(text);
      const added = editJsonText(text, [
        { path: ["object", "new"], value },
        { path: ["list", -1], value },
      ]);
      expect(parseJsonText(added)).toEqual({ object: { ...data.object, new: value }, list: [...data.list, value] });
      const removals = [
        ["object", "new"],
        ["list", data.list.length],
      ].map((path) => ({ path, value: undefined }));
      expect(editJsonText(added, removals)).toBe(text);
      const withoutFirst = editJsonText(text, [{ path: ["list", 0], value: undefined }]);
      expect(parseJsonText(withoutFirst).list).toEqual(data.list.slice(1));
      expect(withoutFirst.match(/[abc]\b/g)).toEqual(text.match(/[abc]\b/g));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) },
  );
});

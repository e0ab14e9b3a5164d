import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { picturePaths } from "../../src/hosts/shared/picture-paths.ts";
import { attachPictures } from "../../src/hosts/shared/pictures.ts";

const cwd = mkdtempSync(join(tmpdir(), "ask-pictures-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const NAMES = ["Screenshot at 9.41.00\u202fAM.png", "shot (1).png", "issue #4 100%.png", "it's & é.JPG", "a%23b.png"];

describe.each([
  ["with backslashes", (path) => path.replace(/[ ()#&']/g, "\\$&")],
  ["in single quotes", (path) => `'${path.replaceAll("'", "'\\''")}'`],
  ["in double quotes", (path) => `"${path}"`],
  ["as an address", (path) => pathToFileURL(path).href],
])("a file dropped %s", (_name, drop) => {
  test.each(NAMES)("is found: %s", (name) => {
    const path = join(cwd, name);
    writeFileSync(path, "");
    for (const text of [drop(path), `like ${drop(path)}, please`]) expect(picturePaths(text, "/")).toEqual([path]);
  });
});

test.each([
  ["file:///C:/x.png", "C:\\x.png"],
  ["file:///C:/My%20Pictures/a%23b.png", "C:\\My Pictures\\a#b.png"],
  ['"D:\\My Pictures\\x (1).png"', "D:\\My Pictures\\x (1).png"],
  [".\\shots\\x.png", "C:\\work\\shots\\x.png"],
])("by Windows' rules, %s is %s", (text, path) => {
  expect(picturePaths(`see ${text}`, "C:\\work", true)).toEqual([path]);
});

test("whatever a text names, the text is sent", async () => {
  const piece = fc.constantFrom(..."file: // / % %E9 %00 %2F \0 \\ ' \" ~ @ C: host .png .png \ud800".split(" "), " ");
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      const sent = { status: "answered", answers: [{ question: "Q?", text: `${pieces.join("")}.png` }] };
      expect((await attachPictures(sent, { cwd, tell() {} })).result).toEqual(sent);
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) },
  );
});

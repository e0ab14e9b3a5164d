import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readCall } from "../../src/core/call/read.ts";
import { emptyDraft } from "../../src/core/draft.ts";
import { picturePaths } from "../../src/core/picture-paths.ts";
import { entryText, receiptOf, requestPictures } from "../../src/core/receipt.ts";
import { resultOf } from "../../src/core/result.ts";
import { attachPictures } from "../../src/hosts/shared/pictures.ts";
import { openPanel, pasted } from "../support/panel.ts";

const cwd = mkdtempSync(join(tmpdir(), "ask-pictures-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const PNG = Buffer.from("89504e47", "hex");
const attached = async (sent) => (await attachPictures(sent, { cwd, tell() {} })).result;

const NAMES = ["Screenshot at 9.41.00\u202fAM.png", "shot (1).png", "issue #4 100%.png", "it's & é.JPG", "a%23b.png"];

describe.each([
  ["with backslashes", (path) => path.replace(/[ ()#&']/g, "\\$&")],
  ["in single quotes", (path) => `'${path.replaceAll("'", "'\\''")}'`],
  ["in double quotes", (path) => `"${path}"`],
  ["as an address", (path) => pathToFileURL(path).href],
])("a file dropped %s", (_name, drop) => {
  test.each(NAMES)("is found: %s", async (name) => {
    const path = join(cwd, name);
    writeFileSync(path, PNG);
    for (const text of [drop(path), `like ${drop(path)}, please`])
      expect((await attached({ answers: [{ text }] })).answers[0].images).toEqual([path]);
  });
});

test.each([
  ['see "D:\\My Pictures\\x (1).png"', ["D:\\My Pictures\\x (1).png"]],
  ["see .\\shots\\x.png", [".\\shots\\x.png"]],
  ["/home/me/My Pictures/x.png", ["/home/me/My Pictures/x.png"]],
  ["like @./x.png, or `~/y.png`", ["./x.png", "~/y.png"]],
  ["do not commit scan.png, 'docs/scan.png' or @scan.png", []],
  ["https://example.com/x.png", []],
])("%s names %j", (text, paths) => expect(picturePaths(text)).toEqual(paths));

test("no picture is sent that the receipt did not list", async () => {
  for (const name of ["a.png", "b.png"]) writeFileSync(join(cwd, name), PNG);
  const piece = fc.constantFrom("a.png", "b.png", "./", "./a.png", `${cwd}/`, " ", " ", "'", "@", "not", ",", "\n");
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const request = { ...readCall({ question: "Q?" }).form, origin: { kind: "tool" } };
  let sent = 0;
  await fc.assert(
    fc.asyncProperty(text, text, text, async (own, note, requestNote) => {
      const empty = emptyDraft(request);
      const draft = { ...empty, note: requestNote, answers: [{ ...empty.answers[0], text: `${own} `, note }] };
      const receipt = receiptOf(request, draft);
      const line = entryText(request.questions[0], { ...receipt.entries[0], kind: "given" });
      const listed = [...line.matchAll(/picture (\S+)/g)].map(([, name]) => name);
      const { pictures, result } = await attachPictures(resultOf(request, draft, { status: "answered" }), {
        cwd,
        tell() {},
      });
      const { images = [] } = result.answers[0];
      sent += pictures.length;
      expect(listed).toEqual(expect.arrayContaining(images.map((path) => basename(path))));
      expect(pictures.length).toBeLessThanOrEqual(images.length + requestPictures(receipt).length);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(sent).toBeGreaterThan(50);
});

test("the panel lists a picture as its path is typed, and none for a bare name", () => {
  const panel = openPanel({ question: "Q?" });
  panel.type("not scan.png but ./shot.png");
  expect(panel.screen()).toMatch(/Pictures: shot.png\n.*\+ picture shot.png/s);
});

test("a full panel still lists every picture", () => {
  const names = [1, 2, 3, 4, 5, 6].map((n) => `screenshot-of-the-settings-page-${n}.png`);
  const panel = openPanel({ question: "Q?", options: [..."abcdefg"], context: "line\n\n".repeat(40) });
  panel.press(pasted(`compare ${names.map((name) => `./${name}`).join(" and ")}`));
  const [, listed] = panel.screen().split("Pictures:");
  for (const name of names) expect(listed).toContain(` ${name}`);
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

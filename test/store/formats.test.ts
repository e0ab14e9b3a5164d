// Files as earlier runs wrote them. Those of format 1 come from the first release.
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readDraftFiles } from "../../src/asking/draft-files.ts";
import { receiptOf } from "../../src/core/receipt.ts";
import { resultOf } from "../../src/core/result.ts";
import { unsentTexts } from "../../src/core/unsent.ts";
import { readBranch } from "../../src/hosts/pi/branch/read.ts";
import { SettingsFile } from "../../src/hosts/shared/settings-file.ts";
import { replay } from "../../src/store/replay.ts";

const fixture = (name) => join(import.meta.dirname, "../fixtures", name);

function opened(name, drafts = []) {
  const branch = readFileSync(fixture(name), "utf8").trimEnd().split("\n").map(JSON.parse);
  const { items, damaged, newer } = replay([...readBranch(branch), ...drafts]);
  expect([damaged, newer]).toEqual([0, 0]);
  const settled = [...items.values()].filter(({ outcome }) => outcome);
  return {
    settled,
    open: [...items.values()].filter(({ outcome }) => !outcome),
    results: settled.map(({ request, draft, outcome }) => resultOf(request, draft, outcome)),
    /** What the model was told at the time. */
    told: branch.flatMap(({ message }) => (message?.role === "toolResult" ? [message.details] : [])),
  };
}

test("format 1: an answer that was found by a search still says what the model was told", () => {
  const { results, told, settled } = opened("session-format-1-search.jsonl");
  expect(told).toHaveLength(6);
  expect(results.map(({ about: _, ...result }) => result)).toEqual(told);
  expect(settled.flatMap(({ request, draft, outcome }) => unsentTexts(request, draft, outcome))).toEqual([]);
});

test("format 1: in an open request, a search is a search and an own answer is an answer", () => {
  const [{ request, draft }] = opened("session-format-1-search.jsonl").open;
  expect(draft.answers).toMatchObject([
    { search: "110", text: "", row: 9 },
    { search: "", text: "a new file" },
  ]);
  expect(receiptOf(request, draft).entries.map(({ kind }) => kind)).toEqual(["gap", "given"]);
});

test("format 2: outcomes come from the session, and the open request's draft from its own file", () => {
  const { results, told, open, settled } = opened("session-format-2.jsonl", readDraftFiles(fixture("drafts-2")));
  expect(results.map(({ status }) => status)).toEqual(["answered", "clarify"]);
  expect([results, settled.every(({ delivered }) => delivered)]).toEqual([told, true]);
  expect(open.map(({ draft }) => draft.answers)).toMatchObject([[{ text: "ledger" }, { search: "110" }]]);
});

test("an ask.json of the first release loads whole, and keeps its other lines when one changes", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-settings-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const settings = new SettingsFile(folder);
  cpSync(fixture("ask-1.json"), settings.path);
  const text = readFileSync(settings.path, "utf8");
  const { window, ...rest } = JSON.parse(text);
  expect(await settings.load()).toEqual([]);
  expect(settings.values).toMatchObject(rest);
  for (const [key, value] of Object.entries(window)) expect(settings.values[`window.${key}`]).toBe(value);
  await settings.set("window.theme", "light");
  expect(readFileSync(settings.path, "utf8")).toBe(text.replace("dark", "light"));
});

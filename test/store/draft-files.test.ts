import { mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withDraftFiles } from "../../src/asking/draft-files.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { Store } from "../../src/store/store.ts";
import { formOf } from "../support/store.ts";

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), "ask-drafts-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** A store whose one request has a saved draft. */
function typed(dir, name, text) {
  const entries = [];
  const inner = { append: (entry) => entries.push(entry), read: () => entries };
  const folder = join(dir, "drafts", name);
  const open = () => new Store({ journal: withDraftFiles(inner, folder, join(dir, name)), warn() {} });
  const store = open();
  const { id } = store.add(formOf({ question: "Name?" }));
  store.edit(id, withAnswer(store.get(id).draft, 0, { text }));
  store.save();
  return { entries, folder, id, open };
}

test("a draft has a private file and no place in the journal, until the outcome carries it", async () => {
  const dir = scratch();
  const { entries, folder, id, open } = typed(dir, "a", "ledger");
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
  const store = open();
  store.load();
  await store.submit(id, { intent: "send", via: "test" });
  expect(entries).toMatchObject([{ op: "asked" }, { op: "settled", draft: { answers: [{ text: "ledger" }] } }]);
  expect(readdirSync(join(dir, "drafts"))).toEqual([]);
});

test("a damaged draft file is counted, and its request stays open", () => {
  const { folder, id, open } = typed(scratch(), "a", "ledger");
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"v":2,"op":"dra');
  const store = open();
  expect([store.load().damaged, store.getOpen(id).draft.answers[0].text]).toEqual([1, ""]);
});

test("old drafts go only once their session is gone", () => {
  const dir = scratch();
  const folders = ["gone", "there", "recent"].map((name) => typed(dir, name, "x").folder);
  writeFileSync(join(dir, "there"), "");
  for (const folder of folders.slice(0, 2)) utimesSync(folder, new Date(0), new Date(0));
  typed(dir, "new", "x");
  expect(readdirSync(join(dir, "drafts"))).toEqual(["new", "recent", "there"]);
});

import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withShownFiles } from "../../src/hosts/pi/branch/shown-files.ts";

const NAME = "0123456789abcdef01234567";
const ASKED = { v: 2, op: "asked", shown: NAME, request: { id: "a", contextFile: "plan.md" } };

/** A session whose one request names the fixture's text. */
function session() {
  const data = mkdtempSync(join(tmpdir(), "ask-shown-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  cpSync(join(import.meta.dirname, "../fixtures/shown-1"), join(data, "shown"), { recursive: true });
  const file = join(data, "session.jsonl");
  writeFileSync(file, "");
  const journal = withShownFiles({ append() {}, read: () => [ASKED] }, data, file);
  return { data, file, journal, kept: join(data, "shown", `${NAME}.json`) };
}

test("a request gets its kept text, or says that this is gone", () => {
  const { journal, kept } = session();
  expect(journal.read()[0].request.context).toBe("# Plan\n\n1. Drop the old table");
  rmSync(kept);
  expect(journal.read()[0].request).toEqual({
    ...ASKED.request,
    contextError: expect.stringMatching(/^plan.md .* gone/),
  });
});

test("an old text stays while any session that has read it does", () => {
  const { data, file, journal, kept } = session();
  const staysInOldAge = () => {
    utimesSync(kept, 0, 0);
    journal.append({ op: "asked", request: { ...ASKED.request, context: "Another" } });
    return existsSync(kept);
  };
  journal.read();
  expect(staysInOldAge()).toBe(true);
  rmSync(file);
  expect(staysInOldAge()).toBe(false);
  expect(readdirSync(join(data, "shown"))).toHaveLength(2);
});

import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { lineOf } from "../../src/decisions/format.ts";
import { recordOf } from "../../src/decisions/record.ts";

/** A made-up decision. A later `n` is newer. */
export function decision(n, fields = {}) {
  const question = `Which store should hold the ledger of region ${n}, once it opens?`;
  return {
    id: n.toString(16).padStart(10, "0"),
    key: n.toString(16).padStart(20, "0"),
    question,
    answer: { question, selected: ["SQLite"], note: `Only until the second quarter, case-${n}.` },
    at: new Date(Date.UTC(2026, 0, 1, 12) + n * 1000).toISOString(),
    agent: "pi",
    project: "/home/me/shop",
    session: "5f0c1c0e-0000-4000-8000-000000000000",
    pinned: false,
    ...fields,
  };
}

/** Writes them to the record of a folder's project in one go, and returns the record. */
export function fillRecord(data, cwd, decisions) {
  const record = recordOf(data, cwd);
  mkdirSync(dirname(record.path), { recursive: true });
  appendFileSync(record.path, decisions.map((each) => `\n${lineOf(each)}\n`).join(""));
  return record;
}

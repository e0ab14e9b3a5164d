import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withDraftFiles } from "../src/asking/draft-files.ts";
import { withAnswer } from "../src/core/draft.ts";
import { secretsIn } from "../src/secrets/files.ts";
import { Store } from "../src/store/store.ts";
import { formOf, memoryStore } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";

/** A branch in which every hundred entries hold one request and its answer. */
export function longBranch(length) {
  const { store, ask, change, branch } = memoryStore();
  const message = (fields) =>
    branch.push({ type: "message", message: { content: [{ type: "text", text: "Words" }], ...fields } });
  while (branch.length < length) {
    const callId = `call-${branch.length}`;
    message({
      role: "assistant",
      stopReason: "toolUse",
      content: [{ type: "toolCall", name: "ask_user", id: callId }],
    });
    const id = ask({ question: `Question ${callId}?`, options: ["Alpha", "Beta", "Gamma"] }, { callId, onEnd() {} });
    change(id, 0, { text: "word ".repeat(5) });
    store.submit(id, { intent: "send", via: "terminal" });
    message({ role: "toolResult", toolName: "ask_user", toolCallId: callId, details: { status: "answered" } });
    while (branch.length % 100 > 0)
      message(branch.length % 2 ? { role: "user" } : { role: "assistant", stopReason: "stop" });
  }
  return branch;
}

async function restoreTime(length) {
  const input = JSON.stringify(longBranch(length));
  const once = () =>
    Number(execFileSync(process.execPath, [`${import.meta.dirname}/restore.ts`], { input, encoding: "utf8" }));
  return median(await repeat(9, once));
}

/** Bytes on disk, in the journal and the draft's file, after ten minutes at five keys a second. Less the paste itself. */
function typingBytes(paste) {
  const folder = mkdtempSync(join(tmpdir(), "ask-bench-"));
  const entries = [];
  const journal = withDraftFiles({ append: (entry) => entries.push(entry), read: () => entries }, folder);
  const store = new Store({ journal, secrets: secretsIn(folder), warn: console.error });
  const { id } = store.add(formOf({ question: "Notes?" }));
  let text = paste;
  for (let key = 0; key < 3000; key++) {
    text += "typed words "[key % 12];
    store.edit(id, withAnswer(store.get(id).draft, 0, { text }));
    if (key % 5 === 4) store.save();
  }
  const files = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  rmSync(folder, { recursive: true });
  return JSON.stringify(entries).length + files - paste.length;
}

export async function journalFigures() {
  const [small, large] = [await restoreTime(10_000), await restoreTime(100_000)];
  const bytes = ["", "p".repeat(500_000)].map(typingBytes);
  return [
    {
      what: "Restore from 10,000 entries",
      value: ms(small),
      target: "under 20 ms",
      met: small < 20,
    },
    {
      what: "Restore from 100,000 entries",
      value: `${ms(large)} (${(large / small).toFixed(1)} times)`,
      target: "10 times",
      met: large <= 10 * small,
    },
    {
      what: "Ten minutes of typing; and after a 500 KB paste, which is stored once",
      value: bytes.map((each) => `${Math.round(each / 1000)} KB`).join("; "),
      target: "under 200 KB",
      met: Math.max(...bytes) < 200_000,
    },
  ];
}

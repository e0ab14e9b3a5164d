import { execFileSync } from "node:child_process";
import { memoryStore } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";

/** A branch in which every hundred entries hold one request, typed over five seconds and answered. */
export function longBranch(length) {
  const { store, ask, tick, branch } = memoryStore();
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
    for (let second = 1; second <= 5; second++) {
      store.edit(id, { type: "text", q: 0, text: "word ".repeat(second) });
      tick();
    }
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

/** Bytes added by ten minutes at five keys a second, each entry with the fields that Pi wraps around it. */
function typingBytes(paste) {
  const { store, ask, tick, branch } = memoryStore();
  const id = ask({ question: "Notes?" });
  let text = paste;
  store.edit(id, { type: "text", q: 0, text });
  tick();
  const before = branch.length;
  for (let key = 0; key < 3000; key++) {
    text += "typed words "[key % 12];
    store.edit(id, { type: "text", q: 0, text });
    if (key % 5 === 4) tick();
  }
  const wrapper = { id: "12345678", parentId: "12345678", timestamp: new Date().toISOString() };
  return branch.slice(before).reduce((sum, entry) => sum + JSON.stringify({ ...entry, ...wrapper }).length + 1, 0);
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

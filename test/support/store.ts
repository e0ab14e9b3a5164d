import { Asker } from "../../src/asking/asker.ts";
import { readCall } from "../../src/core/call/read.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { Moves } from "../../src/hosts/pi/branch/moves.ts";
import { isBeforeMessage, JOURNAL_TYPE, readBranch } from "../../src/hosts/pi/branch/read.ts";

export const formOf = (call) => readCall(call).form;

/** A real asker and its store on an in-memory branch. `tick()` runs its timers, and `disk.isFull` makes its writes fail. */
export function memoryStore(branch = [], ids = { next: 0 }, options = {}) {
  const timers = new Set();
  const disk = { isFull: false };
  const warnings = [];
  /** The paths of the secrets whose files are gone. Any other path counts as kept. */
  const goneSecrets = new Set();
  const asker = new Asker({
    until: "message",
    keeping: () => undefined,
    isBeforeMessage: (id) => isBeforeMessage(branch, id),
    journal: {
      append(data) {
        if (disk.isFull) throw new Error("no space left on device");
        branch.push({ type: "custom", customType: JOURNAL_TYPE, data: JSON.parse(JSON.stringify(data)) });
      },
      read: () => readBranch(branch),
    },
    secrets: { isKept: (path) => !goneSecrets.has(path), discard: (path) => goneSecrets.add(path) },
    warn: (message) => warnings.push(message),
    newId: () => `r${++ids.next}`,
    now: () => new Date(0),
    after(_ms, task) {
      timers.add(task);
      return () => timers.delete(task);
    },
    ...options,
  });
  const { store, outbox } = asker;
  const moves = new Moves(asker);
  outbox.resume();
  return {
    asker,
    store,
    outbox,
    moves,
    restore: (parent) => moves.restore(parent),
    branch,
    disk,
    warnings,
    goneSecrets,
    /** Changes fields of one answer in the shared draft. */
    change: (id, q, fields) => store.edit(id, withAnswer(store.get(id).draft, q, fields)),
    tick() {
      for (const task of [...timers]) task();
    },
    /** Asks, and returns the request's id. */
    ask: (call, options) => asker.ask(formOf(call), options).id,
    /** What the model would be told, or undefined while the request is open. */
    result(id) {
      const { request, draft, outcome } = store.get(id);
      return outcome && resultOf(request, draft, outcome);
    },
  };
}

import { readCall } from "../../src/core/call/read.ts";
import { resultOf } from "../../src/core/result.ts";
import { JOURNAL_TYPE } from "../../src/store/journal.ts";
import { Store } from "../../src/store/store.ts";

export const formOf = (call) => readCall(call).form;

/** A real store on an in-memory branch. `tick()` runs its timers. */
export function memoryStore(branch = [], ids = { next: 0 }) {
  const timers = new Set();
  const store = new Store({
    append: (data) => branch.push({ type: "custom", customType: JOURNAL_TYPE, data: JSON.parse(JSON.stringify(data)) }),
    newId: () => `r${++ids.next}`,
    now: () => new Date(0),
    after(_ms, task) {
      timers.add(task);
      return () => timers.delete(task);
    },
  });
  return {
    store,
    branch,
    tick() {
      for (const task of [...timers]) task();
    },
    /** Asks, and returns the request's id. */
    ask: (call, options) => store.ask(formOf(call), options).id,
    /** What the model would be told, or undefined while the request is open. */
    result(id) {
      const { request, draft, outcome } = store.get(id);
      return outcome && resultOf(request, draft, outcome);
    },
  };
}

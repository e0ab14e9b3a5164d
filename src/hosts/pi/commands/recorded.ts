// The project's record as /decisions shows and changes it, beside the decisions on the branch.

import { changeEverywhere } from "../../../asking/change-decision.ts";
import { decisionId, recordedOf } from "../../../asking/keeper.ts";
import { attempt } from "../../../core/attempt.ts";
import { clean, errorText } from "../../../core/text.ts";
import type { Recorded } from "../../../decisions/format.ts";
import { type DecisionChange, type DecisionRecord, recordOf } from "../../../decisions/record.ts";
import { DONE } from "../../../decisions/words.ts";
import { type Decision, decisionsOf } from "../../../store/decisions.ts";
import { recallAnew } from "../recall.ts";
import type { Runtime } from "../runtime.ts";

/** A decision on the branch, or one that only the record has. */
export type Listed = Decision | Recorded;

export function isOnBranch(listed: Listed): listed is Decision {
  return "item" in listed;
}

function idOf(listed: Listed): string {
  return isOnBranch(listed) ? decisionId(listed) : listed.id;
}

export class Decided {
  readonly #runtime: Runtime;
  readonly #record: DecisionRecord;
  readonly #branch: Decision[];
  #others: Recorded[] = [];
  readonly #pinned = new Set<Listed>();
  readonly #forgotten: Set<unknown>;

  /** Tells the person of a record that it cannot read whole. */
  constructor(runtime: Runtime) {
    const { ctx, paths, settings, store, warn } = runtime;
    this.#runtime = runtime;
    this.#record = recordOf(paths.data, ctx.cwd);
    this.#branch = decisionsOf(store.all());
    const { decisions = [], problems = [] } = settings.values.decisions ? this.#record.search() : {};
    for (const problem of problems) warn(problem);
    const once = attempt(() => this.#record.asItIs());
    this.#forgotten = once?.forgottenIds() ?? new Set();
    const agreed = this.#branch.filter((each) => once?.has(recordedOf(each, { agent: "pi", cwd: ctx.cwd }, ctx.cwd)));
    const here = new Map(agreed.map((each) => [decisionId(each), each]));
    for (const decision of decisions) {
      if (decision.pinned) this.#pinned.add(here.get(decision.id) ?? decision);
      if (!here.has(decision.id)) this.#others.push(decision);
    }
  }

  /** Oldest first. */
  branch(): Decision[] {
    return this.#branch.filter((each) => !this.#forgotten.has(idOf(each)));
  }

  /** Newest first. */
  others(): Recorded[] {
    return this.#others.filter(({ id }) => !this.#forgotten.has(id));
  }

  isPinned(listed: Listed): boolean {
    return this.#pinned.has(listed);
  }

  /** Returns what to tell the person. */
  change(change: DecisionChange, listed: Listed): string {
    const id = idOf(listed);
    try {
      if (isOnBranch(listed) && !this.#runtime.asker.keeper.adopt(listed)) return "The record does not keep this one.";
      changeEverywhere(this.#runtime.paths.data, [this.#record], change, id);
    } catch (error) {
      return clean(errorText(error));
    }
    recallAnew(this.#runtime);
    if (change === "forget") this.#forgotten.add(id);
    if (isOnBranch(listed)) this.#others = this.#others.filter((each) => each.id !== id);
    if (change === "pin") this.#pinned.add(listed);
    else this.#pinned.delete(listed);
    return DONE[change];
  }
}

// Gives the model the pinned decisions, and after a compaction this branch's answers. They are added to each request
// and never to the session, so they follow the branch, and a compaction in mid-run cannot miss them.

import type { ContextEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import { decisionId, isDecided, type Keeping, recordedOf } from "../../asking/keeper.ts";
import { errorText } from "../../core/text.ts";
import { recallText } from "../../decisions/recall.ts";
import { newestFirst, recordOf } from "../../decisions/record.ts";
import { isForModel } from "../../store/audience.ts";
import { type Decision, decisionsOf } from "../../store/decisions.ts";
import { replay } from "../../store/replay.ts";
import { readBranch } from "./branch/read.ts";
import { whoAsks } from "./inbox/publishing.ts";
import type { Runtime } from "./runtime.ts";

const RECALL_TYPE = "ask-anywhere-decisions";

export function keepingOf(runtime: Runtime): Keeping | undefined {
  if (runtime.isOver) return undefined;
  const { agent, cwd, session, file } = whoAsks(runtime);
  return { data: runtime.paths.data, who: { agent, cwd, chat: session }, settings: runtime.settings, isPassing: !file };
}

/** What the model knew by the end of these entries. Later answers and corrections are still in its context. */
function knownBy({ store }: Runtime, entries: SessionEntry[]): Decision[] {
  const { items } = replay(readBranch(entries));
  const known = store.all().filter(({ request }) => {
    const then = items.get(request.id);
    return then?.outcome && (then.delivered || !isForModel(then));
  });
  return decisionsOf(known).filter(isDecided);
}

function textFor(runtime: Runtime, compacted: SessionEntry[]): string | undefined {
  const { ctx, paths, store, warn } = runtime;
  const who = { agent: "pi", cwd: ctx.cwd };
  const own = newestFirst(knownBy(runtime, compacted).map((decision) => recordedOf(decision, who, ctx.cwd)));
  const record = recordOf(paths.data, ctx.cwd);
  try {
    const once = record.asItIs();
    const forgotten = once.forgottenIds();
    const pinned = once.pinned();
    const inContext = new Set(pinned.length > 0 ? decisionsOf(store.all()).map(decisionId) : []);
    for (const { id } of own) inContext.delete(id);
    return recallText(
      own.filter(({ id }) => !forgotten.has(id)),
      pinned.filter(({ id }) => !inContext.has(id)),
    );
  } catch (error) {
    warn(`The pinned decisions in ${record.path} cannot be read: ${errorText(error)}.`);
    return recallText(own, []);
  }
}

/** The text stays the same within a run, and none is begun before a compaction, so that the provider's cache stays good. */
const told = new WeakMap<Runtime, { compaction?: string; text?: string }>();

/** For when the person has changed what holds: the next request's text is made anew. */
export function recallAnew(runtime: Runtime): void {
  told.delete(runtime);
}

export function recallDecisions(runtime: Runtime): void {
  const { pi, ctx, settings } = runtime;
  pi.on("session_tree", () => recallAnew(runtime));
  // What was told may since have been unpinned, forgotten or answered anew, here or anywhere else.
  pi.on("agent_start", () => void (told.get(runtime)?.text && recallAnew(runtime)));
  pi.on("context", ({ messages }) => {
    if (!settings.values.decisions) return undefined;
    const branch = ctx.sessionManager.getBranch();
    const end = branch.findLastIndex(({ type }) => type === "compaction");
    const compaction = branch[end]?.id;
    let last = told.get(runtime);
    if (!last || last.compaction !== compaction)
      last = { compaction, text: textFor(runtime, branch.slice(0, end + 1)) };
    told.set(runtime, last);
    if (!last.text) return undefined;
    const message: ContextEvent["messages"][number] = {
      role: "custom",
      customType: RECALL_TYPE,
      content: last.text,
      display: false,
      timestamp: 0,
    };
    const at = messages.findLastIndex(({ role }) => role === "compactionSummary") + 1;
    return { messages: messages.toSpliced(at, 0, message) };
  });
}

// /decisions
import { copyToClipboard } from "@earendil-works/pi-coding-agent";
import { plainText } from "../../../core/inline.ts";
import { brief, errorText, plural } from "../../../core/text.ts";
import type { Draft } from "../../../core/types.ts";
import {
  type Decision,
  decisionRemarks,
  decisionsMarkdown,
  decisionsOf,
  decisionText,
  revisionOf,
} from "../../../store/decisions.ts";
import type { Row } from "../../../ui/terminal/picker.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { pick } from "./picker.ts";

const MARKS: Record<Decision["state"], string> = {
  waiting: "…",
  answered: "✓",
  confirmed: "✓",
  skipped: "–",
  assumed: "~",
  unanswered: "✗",
};

/** More than any terminal is wide. */
const LONGEST = 1000;

function rowOf(decision: Decision): Row {
  const { state, question } = decision;
  return {
    label: `${MARKS[state]} ${plainText(brief(question.question, LONGEST))}`,
    description: brief(decisionText(decision), LONGEST),
    details: decisionRemarks(decision).map((remark) => brief(remark, LONGEST)),
  };
}

async function copy({ ctx, tell }: Runtime, decisions: Decision[]): Promise<void> {
  const markdown = decisionsMarkdown(decisions);
  // An RPC host's clipboard may be on another machine.
  if (ctx.mode !== "tui") return tell(markdown);
  try {
    await copyToClipboard(markdown);
    tell(`Copied ${plural(decisions.length, "decision")} as Markdown.`);
  } catch (error) {
    tell(`The clipboard could not be used (${errorText(error)}), so here is the list:\n\n${markdown}`);
  }
}

export async function showDecisions(runtime: Runtime, sessionUi: SessionUi): Promise<void> {
  const { store, tell } = runtime;
  const decisions = decisionsOf(store.all());
  if (decisions.length === 0) return tell("Nothing has been asked on this branch.");
  const assumed = decisions.filter(({ state }) => state === "assumed");
  const actions = { confirm: `Confirm ${plural(assumed.length, "assumption")}`, copy: "Copy as Markdown" };
  const choice = await pick<Decision | keyof typeof actions>(runtime, {
    title: "Decisions on this branch",
    values: () => [...(assumed.length > 0 ? ["confirm" as const] : []), ...decisions.toReversed(), "copy"],
    row: (value) => (typeof value === "string" ? { label: actions[value] } : rowOf(value)),
    shortcut: { key: "app.message.copy", does: "copy as Markdown", value: "copy" },
  });
  if (choice === undefined || runtime.isOver) return;
  if (choice === "copy") return copy(runtime, decisions);
  if (choice === "confirm") {
    for (const id of new Set(assumed.map(({ item }) => item.request.id))) store.markReviewed(id);
    return tell(`Confirmed ${plural(assumed.length, "assumption")}.`);
  }
  if (choice.state === "waiting") return void sessionUi.open(choice.item.request.id);
  const { form, ...options } = revisionOf(choice);
  const { id } = runtime.asker.ask(form, options);
  const closed = sessionUi.open(id);
  // Putting the panel away after only a look leaves nothing waiting.
  void closed?.then(() => {
    const item = store.get(id);
    const entered = (draft: Draft): string => JSON.stringify([draft.askBack, { ...draft.answers[0], row: null }]);
    if (item && !runtime.isOver && entered(item.draft) === entered(options.draft))
      store.submit(id, { intent: "cancel", via: "decisions" });
  });
}

// /decisions
import { copyToClipboard } from "@earendil-works/pi-coding-agent";
import type { SelectItem } from "@earendil-works/pi-tui";
import { plainText } from "../../../core/inline.ts";
import { brief, errorText, plural } from "../../../core/text.ts";
import type { Draft } from "../../../core/types.ts";
import { type Decision, decisionsMarkdown, decisionsOf, decisionText, revisionOf } from "../../../store/decisions.ts";
import type { Front, Runtime } from "../runtime.ts";
import { pick } from "./picker.ts";

const MARKS: Record<Decision["state"], string> = {
  waiting: "…",
  answered: "✓",
  confirmed: "✓",
  skipped: "–",
  assumed: "~",
  unanswered: "✗",
};

async function choose({ ctx }: Runtime, rows: SelectItem[]): Promise<string | undefined> {
  if (ctx.mode === "tui") return pick(ctx.ui, "Decisions on this branch", rows, "copy");
  const texts = rows.map(
    ({ label, description }, index) => `${index + 1}. ${label}${description ? ` — ${description}` : ""}`,
  );
  return rows[texts.indexOf((await ctx.ui.select("Decisions on this branch", texts)) ?? "")]?.value;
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

export async function showDecisions(runtime: Runtime, front: Front): Promise<void> {
  const { store, tell } = runtime;
  const decisions = decisionsOf(store.all());
  if (decisions.length === 0) return tell("Nothing has been asked on this branch.");
  const assumed = decisions.filter(({ state }) => state === "assumed");
  const rows = decisions.map((decision, index) => ({
    value: String(index),
    label: `${MARKS[decision.state]} ${plainText(brief(decision.question.question, 200))}`,
    description: brief(decisionText(decision), 200),
  }));
  const confirm =
    assumed.length > 0 ? [{ value: "confirm", label: `Confirm ${plural(assumed.length, "assumption")}` }] : [];
  const choice = await choose(runtime, [...confirm, ...rows.reverse(), { value: "copy", label: "Copy as Markdown" }]);
  if (choice === undefined || runtime.isOver) return;
  if (choice === "copy") return copy(runtime, decisions);
  if (choice === "confirm") {
    for (const id of new Set(assumed.map(({ item }) => item.request.id))) store.markReviewed(id);
    return tell(`Confirmed ${plural(assumed.length, "assumption")}.`);
  }
  const decision = decisions[Number(choice)] as Decision;
  if (decision.state === "waiting") return void front.open(decision.item.request.id);
  const { form, ...options } = revisionOf(decision);
  const { id } = store.ask(form, options);
  const closed = front.open(id);
  // Putting the panel away after only a look leaves nothing waiting.
  void closed?.then(() => {
    const item = store.get(id);
    const entered = (draft: Draft): string => JSON.stringify([draft.askBack, { ...draft.answers[0], row: null }]);
    if (item && !runtime.isOver && entered(item.draft) === entered(options.draft))
      store.submit(id, { intent: "cancel", via: "decisions" });
  });
}

// /decisions

import { copyToClipboard } from "@earendil-works/pi-coding-agent";
import { plainText } from "../../../core/inline.ts";
import { brief, errorText, plural } from "../../../core/text.ts";
import type { Draft } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import { choiceText, factsText, markdownItem, remarkLines, withPlainLabels } from "../../../decisions/words.ts";
import { type Decision, decisionRemarks, decisionText, revisionOf } from "../../../store/decisions.ts";
import type { List, PickerRow } from "../../../ui/terminal/picker.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { pick } from "./picker.ts";
import { Decided, isOnBranch, type Listed } from "./recorded.ts";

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

type Chosen = Listed | "confirm" | "copy" | "change";

function rowOf(decided: Decided, listed: Listed): PickerRow {
  const line = (text: string): string => brief(text, LONGEST);
  const pinned = decided.isPinned(listed);
  if (isOnBranch(listed))
    return {
      label: `${MARKS[listed.state]} ${plainText(line(listed.question.question))}`,
      description: line(decisionText(withPlainLabels(listed))) + (pinned ? " (pinned)" : ""),
      details: decisionRemarks(listed).map(line),
    };
  return {
    group: "From this project's other sessions and branches",
    label: plainText(line(listed.question)),
    description: `${line(choiceText(withPlainLabels(listed)))} (${line(factsText({ ...listed, pinned }))})`,
    details: remarkLines(listed).map(line),
  };
}

function actionsOf(decided: Decided): List<Chosen>["actions"] {
  const onDecision =
    (act: (listed: Listed, isRepeated: boolean) => string) =>
    (choice: Chosen, isRepeated: boolean): string =>
      typeof choice === "string" ? "Go to a decision first." : act(choice, isRepeated);
  return [
    {
      key: "alt+p",
      does: "pin",
      act: onDecision((each) => decided.change(decided.isPinned(each) ? "unpin" : "pin", each)),
    },
    {
      key: "alt+x",
      does: "forget",
      act: onDecision((each, isRepeated) =>
        isRepeated ? decided.change("forget", each) : "Press it again to forget this decision for good.",
      ),
    },
  ];
}

async function offerChange(runtime: Runtime, decided: Decided, listed: Listed): Promise<void> {
  const { label, description, details = [] } = rowOf(decided, listed);
  const pin = decided.isPinned(listed) ? "unpin" : "pin";
  const changes = [pin, "forget"] as const;
  const rows = ["Leave it", ...changes.map((change) => WORDS[change])];
  const row = await runtime.dialogs.ui.select([label, description, ...details].join("\n"), rows);
  const change = changes.find((each) => WORDS[each] === row);
  if (change && !runtime.isOver) runtime.tell(decided.change(change, listed));
}

async function copy({ ctx, tell }: Runtime, decisions: Decision[]): Promise<void> {
  const items = decisions.map((each) =>
    markdownItem(each.question.question, [decisionText(each), ...decisionRemarks(each)]),
  );
  const markdown = `## Decisions\n\n${items.join("\n")}\n`;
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
  const { ctx, settings, store, tell } = runtime;
  const decided = new Decided(runtime);
  const all = (): Listed[] => [...decided.branch().toReversed(), ...decided.others()];
  if (all().length === 0) return tell("Nothing has been asked on this branch.");
  const assumed = decided.branch().filter(({ state }) => state === "assumed");
  const labels = {
    confirm: `Confirm ${plural(assumed.length, "assumption")}`,
    copy: "Copy as Markdown",
    change: "Pin or forget…",
  };
  const row = (value: Chosen): PickerRow =>
    typeof value === "string" ? { label: labels[value] } : rowOf(decided, value);
  const isKept = settings.values.decisions;
  const choice = await pick<Chosen>(runtime, {
    title: "Decisions on this branch",
    values: () => [
      ...(assumed.length > 0 ? ["confirm" as const] : []),
      ...decided.branch().toReversed(),
      ...(decided.branch().length > 0 ? ["copy" as const] : []),
      // A host's dialog has no keys of ours.
      ...(isKept && ctx.mode !== "tui" ? ["change" as const] : []),
      ...decided.others(),
    ],
    row,
    shortcut: { key: "app.message.copy", does: "copy as Markdown", value: "copy" },
    actions: isKept ? actionsOf(decided) : [],
  });
  if (choice === undefined || runtime.isOver) return;
  if (choice === "copy") return copy(runtime, decided.branch());
  if (choice === "change") {
    const listed = await pick<Listed>(runtime, { title: "Which decision?", values: all, row });
    return listed && offerChange(runtime, decided, listed);
  }
  if (choice === "confirm") {
    for (const id of new Set(assumed.map(({ item }) => item.request.id))) store.markReviewed(id);
    return tell(`Confirmed ${plural(assumed.length, "assumption")}.`);
  }
  if (!isOnBranch(choice)) return offerChange(runtime, decided, choice);
  if (choice.state === "waiting") return void sessionUi.open(choice.item.request.id);
  const { form, ...options } = revisionOf(choice, decided.isPinned(choice) || undefined);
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

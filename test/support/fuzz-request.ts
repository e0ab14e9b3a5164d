// A request and a draft that use every field, and what must hold for any that another process had accepted.
import assert from "node:assert/strict";
import { visibleWidth } from "@earendil-works/pi-tui";
import { judge } from "../../src/core/answers.ts";
import { BLANK_ANSWER, emptyDraft } from "../../src/core/draft.ts";
import { receiptOf } from "../../src/core/receipt.ts";
import { resultOf } from "../../src/core/result.ts";
import { DraftSchema, IntentSchema, OutcomeSchema } from "../../src/core/types.ts";
import { requestText } from "../../src/hosts/cli/show.ts";
import { rowOf } from "../../src/inbox/rows.ts";
import { panelOn } from "./panel.ts";
import { formOf, memoryStore } from "./store.ts";

export const FORM = formOf({
  title: "Release",
  context: "# Plan\n\nDrop the old table.",
  questions: [
    { question: "Which store?", options: [{ label: "Redis", description: "Fast", preview: "a\nb" }, "SQLite"] },
    { question: "Which checks?", detail: "On push", options: ["Lint", "Test"], multiple: true, guess: "Test, as now" },
    { question: "Which name?", guess: "ledger", placeholder: "A word", required: true },
    { question: "Which key?", secret: true },
  ],
});

export const DRAFT = {
  ...emptyDraft(FORM),
  answers: [
    { picks: [1], row: 1, note: "for now" },
    { picks: [0, 1], unticked: 0, text: "Types" },
    { text: "books" },
    { state: "skipped" },
  ].map((answer) => ({ ...BLANK_ANSWER, state: "confirmed", ...answer })),
  note: "Thanks",
  comments: [
    { from: 3, to: 3, text: "Keep it" },
    { preview: { q: 0, option: 0 }, from: 1, to: 2, text: "Shorter" },
  ],
};

export const KEYWORDS = [
  IntentSchema,
  OutcomeSchema.entries.status,
  DraftSchema.entries.field,
  DraftSchema.entries.answers.item.entries.state,
].map(({ options }) => options);

const COLUMNS = 80;
// biome-ignore lint/suspicious/noControlCharactersInRegex: markers, colours and links are the panel's own
const STYLES = /\x1b_pi:[^\x07]*\x07|\x1b\[[\d;]*m|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)/g;

export function assertInert(text, what) {
  assert.ok(!/[^\P{Cc}\n\t]/u.test(text), `${what} has a control character: ${JSON.stringify(text.slice(0, 200))}`);
}

/** The request can be listed, shown, judged, sent and drawn in the panel. */
export function checkItem(item) {
  const { request, outcome } = item;
  const draft = outcome?.replacement ?? item.draft;
  const source = item.source ?? { agent: "pi", cwd: "/", running: true };
  assertInert(Object.values(rowOf(item, false)).join(), "the listing");
  assert.ok(requestText({ ...item, source }, false).startsWith(request.id));
  for (const intent of IntentSchema.options) {
    const { ok, status, message } = judge(request, draft, intent);
    if (!ok) assertInert(message, "the refusal");
    else assert.ok(resultOf(request, draft, { status, via: "fuzz" }).status === status);
  }
  for (const [q, { picks }] of receiptOf(request, draft).entries.entries())
    assert.ok(
      picks.every((pick) => request.questions[q].options[pick]),
      "an option that was not offered is picked",
    );
  const { store } = memoryStore();
  const { id } = store.add(request, { draft });
  for (const line of panelOn(store, id, { columns: COLUMNS }).render()) {
    assertInert(line.replace(STYLES, ""), "the panel");
    assert.ok(visibleWidth(line) <= COLUMNS && !line.includes("\n"), `a line does not fit: ${JSON.stringify(line)}`);
  }
}

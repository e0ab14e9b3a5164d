// Two places, one draft.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Answering } from "../../src/core/answering.ts";
import { readCall } from "../../src/core/call/read.ts";
import { emptyDraft, fitsForm } from "../../src/core/draft.ts";
import { hasSameEntries, mergeDrafts } from "../../src/core/merge.ts";
import { entryText, receiptOf } from "../../src/core/receipt.ts";
import { reduce } from "../../src/core/reduce/index.ts";
import { OWN_ROW, SKIP_ROW } from "../../src/core/rows.ts";
import type { Form } from "../../src/core/types.ts";
import { unmergedTexts } from "../../src/core/unmerged.ts";
import { WORDS } from "../../src/core/words.ts";

const questions = [
  { question: "Database?", header: "Database", options: ["PostgreSQL", "SQLite", "MySQL"], guess: "PostgreSQL" },
  { question: "Checks?", header: "Checks", options: ["Lint", "Types", "Tests"], multiple: true, guess: "Lint" },
  { question: "Key?", header: "Key", secret: true },
];
const { form } = readCall({ questions, context: "a\n\nb\n\nc" }) as { form: Form };
const after = (draft, actions) =>
  actions.flat().reduce((each, action) => reduce({ form, draft: each, recent: {}, now: 0 }, action).draft, draft);

const choose = (q, row) => ({ type: "choose", q, row });
const write = (q, text, field = "text") => ({ type: "input", q, field, text });
const comment = (line, text) => [
  { type: "comment", passage: { from: line, to: line } },
  { type: "input", field: "comment", text },
];
const sends = (draft, q) => entryText(form.questions[q], receiptOf(form, draft).entries[q]);
const beside = (draft) => unmergedTexts(form, draft).map(({ label, text }) => `${label}: ${text}`);

function merged({ before = [], phone, terminal }) {
  const base = after(emptyDraft(form), before);
  return mergeDrafts(form, [base], after(base, phone), after(base, terminal));
}

describe("an edit of an older draft", () => {
  test.each([
    ["a pick", [choose(0, 2)], ["Database: MySQL"]],
    ["an own answer", [write(0, "DuckDB")], ["Database: DuckDB"]],
    ["a skip", [choose(0, SKIP_ROW)], ["Database: skipped"]],
    ["a bare tap on the own answer", [choose(0, OWN_ROW)], []],
    ["the same pick", [choose(0, 1)], []],
  ])("leaves a newer pick in place: %s", (_, phone, kept) => {
    const draft = merged({ phone, terminal: [choose(0, 1)] });
    expect([sends(draft, 0), beside(draft)]).toEqual(["SQLite", kept]);
  });

  test("is never spliced into a newer text, and one action swaps the two", () => {
    const draft = merged({
      before: [write(0, "Delete a and b")],
      phone: [write(0, "Delete a and b tonight")],
      terminal: [write(0, "Delete a")],
    });
    expect([sends(draft, 0), beside(draft)]).toEqual(["“Delete a”", ["Database: Delete a and b tonight"]]);
    const taken = after(draft, [{ type: "takeOffer" }]);
    expect([sends(taken, 0), beside(taken)]).toEqual(["“Delete a and b tonight”", ["Database: Delete a"]]);
    expect(beside(after(draft, [{ type: "unmerged", index: 0, isTaken: false }]))).toEqual([]);
    expect(beside(after(draft, [write(0, "Delete a and b tonight")]))).toEqual([]);
  });

  test("merges ticks one by one, and brings back none that was removed", () => {
    const draft = merged({ phone: [choose(1, 1)], terminal: [choose(1, 0), choose(1, 2)] });
    expect([sends(draft, 1), beside(draft)]).toEqual(["Types, Tests", []]);
  });

  test("merges comments one by one, and the cursor stays in its own", () => {
    const draft = merged({
      before: [comment(1, "old"), comment(2, "both")],
      phone: [comment(2, "phone's"), comment(5, "new here")],
      terminal: [{ type: "uncomment", index: 0 }, comment(2, "terminal's"), comment(3, "new there")],
    });
    expect(draft.comments.map(({ text }) => text)).toEqual(["terminal's", "new here", "new there"]);
    expect([draft.comments[draft.comment].text, beside(draft)]).toEqual(["new here", ["Line 2: phone's"]]);
  });

  test("does not conflict with its own save, whose reply was lost", () => {
    const [base, offered, mine] = ["a", "ab", "x"].map((text) => after(emptyDraft(form), [write(0, text)]));
    expect(mergeDrafts(form, [base, offered], mine, offered)).toBe(mine);
  });

  test("whatever was done in both places: no cursor moves, no newer value is replaced, and no text is lost", async () => {
    const [q, text] = [fc.nat(1), fc.constantFrom("", "one", "two", "three")];
    const action = fc.oneof(
      fc.tuple(q, fc.integer({ min: SKIP_ROW, max: 2 })).map(([q, row]) => choose(q, row)),
      fc.tuple(q, text, fc.constantFrom("text", "note", "requestNote", "askBack")).map((each) => write(...each)),
      fc.tuple(fc.constantFrom(1, 3), text).map((each) => comment(...each)),
      q.map((q) => ({ type: "clear", q })),
    );
    const actions = fc.array(action, { maxLength: 5 });
    const texts = ({ answers, note, askBack, comments }) => [
      ...answers.flatMap((answer) => [answer.text, answer.note]),
      ...[note, askBack, ...[1, 3].map((line) => comments.find(({ from }) => from === line)?.text ?? "")],
    ];
    const cursor = ({ tab, field, answers }) => [tab, field, answers.map(({ row }) => row)];
    const property = fc.property(actions, actions, actions, (before, here, there) => {
      const base = after(emptyDraft(form), before);
      const [mine, theirs] = [after(base, here), after(base, there)];
      const draft = mergeDrafts(form, [base], mine, theirs);
      expect([fitsForm(form, draft), cursor(draft)]).toEqual([true, cursor(mine)]);
      const [was, own, newer, now] = [base, mine, theirs, draft].map(texts);
      for (const [at, text] of now.entries()) {
        if (newer[at] !== was[at]) expect(text).toBe(newer[at]);
        if (own[at] !== was[at] && own[at] !== text) expect(draft.unmerged.map(({ text }) => text)).toContain(own[at]);
      }
      if (sends(theirs, 0) !== sends(base, 0)) expect(sends(draft, 0)).toBe(sends(theirs, 0));
      expect(hasSameEntries(form, mergeDrafts(form, [theirs], theirs, draft), draft)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("two surfaces on one store", () => {
  function surfaces() {
    const shared = { draft: emptyDraft(form), sent: [], whileKeeping() {} };
    const surface = () =>
      new Answering({
        form,
        draft: () => shared.draft,
        edit: (draft) => Object.assign(shared, { draft }),
        async submit() {
          shared.sent.push(receiptOf(form, shared.draft).entries);
          return { state: "sent" };
        },
        async keepSecret(value) {
          shared.whileKeeping();
          return `/secrets/${value}`;
        },
        changed() {},
      });
    const [terminal, phone] = [surface(), surface()];
    terminal.act({ type: "goto", q: 2 });
    phone.act({ type: "goto", q: 2 });
    return { shared, terminal, phone };
  }

  test("the cursor stays in a secret while the other types a plain answer", () => {
    const { terminal, phone } = surfaces();
    terminal.typeSecret(2, "hun");
    phone.act({ type: "input", q: 0, field: "text", text: "DuckDB" });
    expect([terminal.focus.q, terminal.field, sends(terminal.draft, 0)]).toEqual([2, "text", "“DuckDB”"]);
  });

  test.each([
    ["a secret", 2, (terminal) => terminal.typeSecret(2, "hun"), choose(2, SKIP_ROW)],
    ["an own answer", 0, (terminal) => terminal.act({ type: "char", text: "D" }), choose(0, SKIP_ROW)],
    ["an own answer", 0, (terminal) => terminal.act({ type: "char", text: "D" }), choose(0, 1)],
  ])("the cursor stays in %s while the other chooses a row there", (_, q, type, action) => {
    const { terminal, phone } = surfaces();
    terminal.act({ type: "goto", q });
    type(terminal);
    phone.act(action);
    expect([terminal.focus.q, terminal.focus.row, terminal.field]).toEqual([q, OWN_ROW, "text"]);
  });

  test("a secret that was typed earlier is kept beside a later one, and sent only once it is taken", async () => {
    const { shared, terminal, phone } = surfaces();
    phone.typeSecret(2, "phone");
    terminal.typeSecret(2, "terminal");
    terminal.act({ type: "enter" });
    await terminal.pending;
    phone.act({ type: "send" });
    await phone.pending;
    expect([shared.sent, phone.notice.message, phone.secret(2), terminal.secret(2), beside(terminal.draft)]).toEqual([
      [],
      WORDS.changed,
      "",
      "terminal",
      ["Key: another secret"],
    ]);
    phone.act({ type: "unmerged", index: 0, isTaken: true });
    phone.act({ type: "send" });
    await phone.pending;
    expect([shared.sent[0][2].secret, phone.secret(2), terminal.secret(2)]).toEqual(["/secrets/phone", "phone", ""]);
  });

  test("a change that arrives while the secret is being kept stops the sending", async () => {
    const { shared, terminal, phone } = surfaces();
    phone.typeSecret(2, "phone");
    shared.whileKeeping = () => terminal.act({ type: "choose", q: 0, row: 1 });
    phone.act({ type: "send" });
    await phone.pending;
    expect([shared.sent, phone.notice.message, sends(phone.draft, 0)]).toEqual([[], WORDS.changed, "SQLite"]);
  });

  test("text from a dialog that was open meanwhile is kept beside the newer one, and nothing is sent", async () => {
    const { shared, terminal, phone } = surfaces();
    terminal.act({ type: "skip", q: 2 });
    await terminal.asShown(async () => {
      phone.act({ type: "input", q: 0, field: "text", text: "newer" });
      terminal.act({ type: "input", q: 0, field: "text", text: "older" });
      terminal.act({ type: "send" });
    });
    expect([shared.sent, sends(terminal.draft, 0), beside(phone.draft)]).toEqual([[], "“newer”", ["Database: older"]]);
  });
});

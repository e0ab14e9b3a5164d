// What an asker records, and what the person sees when the same is asked again.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { dayOf } from "../../src/core/earlier.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { approvalForm, replyForm } from "../../src/core/stops/forms.ts";
import { recallFromRecord } from "../../src/decisions/recall.ts";
import { recordOf } from "../../src/decisions/record.ts";
import { choiceText } from "../../src/decisions/words.ts";
import { requestText } from "../../src/hosts/cli/show.ts";
import { keepSecret } from "../../src/secrets/files.ts";
import { decisionsOf, revisionOf } from "../../src/store/decisions.ts";
import { KEY, panelOn } from "../support/panel.ts";
import { sandbox } from "../support/pi.ts";
import { formOf, memoryStore } from "../support/store.ts";

const API = { question: "Drop the old API?", options: ["Drop it", "Keep it"] };
const NAME = { question: "What name?" };
const ALT_P = "\x1bp";

function project() {
  const { agentDir: data, cwd } = sandbox();
  const record = recordOf(data, cwd);
  const ids = { next: 0 };
  function session({ branch = [], ...fields } = {}) {
    const keeping = () => ({ data, who: { agent: "pi", cwd }, settings: { values: DEFAULTS }, ...fields });
    const world = memoryStore(branch, ids, { keeping });
    world.restore();
    const { asker, store, outbox } = world;
    const draftOf = (id, answer) => withAnswer(emptyDraft(store.get(id).request), 0, answer);
    const send = (id, answer, more = {}) =>
      store.submit(id, { intent: "send", via: "test", replacement: draftOf(id, answer), ...more });
    function deliver(id) {
      outbox.take(id);
      outbox.confirm(id);
    }
    async function decide(call, answer, more) {
      const id = world.ask(call);
      await send(id, answer, more);
      deliver(id);
      return id;
    }
    async function correct(answer, more) {
      const { form, ...options } = revisionOf(decisionsOf(store.all())[0]);
      const { id } = asker.ask(form, options);
      await send(id, answer, more);
      deliver(id);
    }
    const earlier = (call) => asker.keeper.withEarlier(formOf(call)).questions.at(-1).earlier;
    return { ...world, draftOf, send, deliver, decide, correct, earlier };
  }
  const said = () =>
    record.search().decisions.map((each) => choiceText(each) + (each.pinned ? "!" : "") + (each.left ? " left" : ""));
  return { data, cwd, record, session, said };
}

describe("the record", () => {
  test("has a queued answer only as it is when its asker takes it", async () => {
    const { session, said } = project();
    const { ask, send, store, outbox, deliver } = session();
    const id = ask(API);
    await send(id, { picks: [0] });
    expect(said()).toEqual(["Drop it"]);
    outbox.pause();
    await store.takeBack(id);
    await send(id, { picks: [0] });
    await send(id, { picks: [1] }, { changes: true });
    expect(said()).toEqual([]);
    deliver(id);
    expect(said()).toEqual(["Keep it"]);
  });

  test("has an answer once whose asker died before it delivered that", async () => {
    const { session, said } = project();
    const first = session();
    const id = first.ask(API);
    await first.send(id, { picks: [1] });
    const again = session({ branch: first.branch });
    expect(said()).toEqual([]);
    again.deliver(id);
    expect(said()).toEqual(["Keep it"]);
  });

  test("follows corrections and branches, also after a resume", async () => {
    const { session, said } = project();
    const first = session();
    await first.decide(API, { picks: [1], pinned: true });
    const { branch, correct, restore, earlier } = session({ branch: first.branch });
    const answered = branch.length;
    await correct({ picks: [0] });
    expect(said()).toEqual(["Drop it!"]);
    branch.length = answered;
    restore();
    expect(said()).toEqual(["Keep it!"]);
    const left = branch.splice(0);
    restore();
    expect([said(), earlier(API)]).toEqual([["Keep it left"], undefined]);
    branch.push(...left);
    restore();
    expect([said(), earlier(API).selected]).toEqual([["Keep it!"], ["Keep it"]]);
  });

  test("calls assumptions and an agent's answers what they are, and takes neither for the person's choice", async () => {
    const { session, said } = project();
    const { store, decide, earlier, correct } = session();
    await decide(API, { picks: [1], pinned: true });
    await correct({ picks: [0], pinned: true }, { via: "agent" });
    const { id } = store.add(formOf({ ...API, guess: "Keep it" }), { outcome: { status: "assumed", via: "nobody" } });
    expect([said(), earlier(API)]).toEqual([["Keep it (assumed)", "Drop it (answered by an agent)"], undefined]);
    store.markReviewed(id);
    expect([said()[0], earlier(API).selected]).toEqual(["Keep it (assumed, confirmed)", ["Keep it"]]);
  });

  test("has what was answered in a client's own dialog, and not what was only entered here", async () => {
    const { session, said } = project();
    const { asker, ask, change, draftOf, outbox } = session();
    outbox.pause();
    const id = ask(API);
    change(id, 0, { picks: [0] });
    asker.endInClient(id, "answered", draftOf(id, { picks: [1] }));
    expect(said()).toEqual(["Keep it"]);
  });

  test("has no secret, skip, Ask back or dismissal", async () => {
    const { data, session, said, record } = project();
    const { decide } = session();
    const value = "sk-live-4f9a8b7c6d5e4f3a2b1c";
    const secret = await keepSecret(data, value);
    await decide({ question: "Which key?", secret: true }, { secret, state: "confirmed" });
    await decide(API, { state: "skipped" });
    await decide(API, {}, { intent: "cancel" });
    const askBack = { ...withAnswer(emptyDraft(formOf(API)), 0, { picks: [0] }), askBack: "Why?" };
    await decide(API, {}, { intent: "clarify", replacement: askBack });
    await decide({ question: `${"Is it ".repeat(17)}${value}?` }, { text: `yes, ${value}`, note: value });
    expect(said()).toEqual(["yes, [masked secret]"]);
    expect(readFileSync(record.path, "utf8")).not.toMatch(/sk-live|Which key/);
  });

  test("gives out no value that became a secret later, also once the secret's file is gone", async () => {
    const { data, cwd, session, said, record } = project();
    const value = "sk-live-4f9a8b7c6d5e4f3a2b1c";
    await session().decide(NAME, { text: `use ${value}`, note: value, pinned: true });
    expect(said()).toEqual([`use ${value}!`]);
    rmSync(await keepSecret(data, value));
    expect(said()).toEqual(["use [masked secret]!"]);
    expect(record.search("sk-live").decisions).toEqual([]);
    const { ask, store } = session();
    const { earlier } = store.get(ask(NAME)).request.questions[0];
    expect(earlier).toMatchObject({ text: "use [masked secret]", note: "[masked secret]" });
    expect(recallFromRecord(data, cwd)).toMatch(/Answer: use \[masked secret\]\n +Note: \[masked secret\]$/);
  });

  test("loses a value that is sent as a secret later, also in a torn line, and nothing else", async () => {
    const { data, session, said, record } = project();
    const value = "sk-live-4f9a8b7c6d5e4f3a2b1c";
    await session().decide(NAME, { text: `use ${value}`, note: value, pinned: true });
    await session().decide(API, { picks: [1] });
    const before = record.search().decisions;
    appendFileSync(record.path, `{"v":1,"id":"torn","question":"Is it ${value}`);
    const secret = await keepSecret(data, value);
    await session().decide({ question: "Which key?", secret: true }, { secret, state: "confirmed" });
    expect(readFileSync(record.path, "utf8")).not.toContain("sk-live");
    expect(said().sort()).toEqual(["Keep it", "use [masked secret]!"]);
    expect(record.search().decisions.map(({ at }) => at)).toEqual(before.map(({ at }) => at));
  });

  test("keeps a plain word that is also a password, but for what is decided on that password's day", async () => {
    const { data, session, said } = project();
    await session().decide(NAME, { text: "use postgres" });
    const secret = await keepSecret(data, "postgres");
    await session().decide({ question: "Which password?", secret: true }, { secret, state: "confirmed" });
    await session().decide({ question: "Which login?" }, { text: "admin, postgres" });
    rmSync(secret);
    utimesSync(join(data, "masks", basename(secret)), 1, 1);
    await session().decide({ question: "Which image?" }, { text: "postgres 17" });
    expect(said().sort()).toEqual(["admin, [masked secret]", "postgres 17", "use postgres"]);
  });

  test("neither masks nor unmasks such a word when its branch is left and taken again", async () => {
    const { data, session, said } = project();
    const { decide, branch, restore } = session();
    function leaveAndReturn() {
      const left = branch.splice(0);
      restore();
      branch.push(...left);
      restore();
      return said().sort();
    }
    await decide(NAME, { text: "use postgres" });
    const secret = await keepSecret(data, "postgres");
    await decide({ question: "Which login?" }, { text: "admin, postgres" });
    expect(leaveAndReturn()).toEqual(["admin, [masked secret]", "use postgres"]);
    rmSync(secret);
    vi.setSystemTime(Date.now() + 48 * 60 * 60 * 1000);
    onTestFinished(() => void vi.useRealTimers());
    expect(leaveAndReturn()).toEqual(["admin, [masked secret]", "use postgres"]);
  });

  test("has no reply, approval or notice", async () => {
    const { session, record } = project();
    const { asker, send } = session();
    const forms = [replyForm("Which one?\n\n1. Redis\n2. None"), approvalForm({ tool: "Bash", command: "make" })];
    for (const form of forms) {
      const { request } = asker.askAndWait(form);
      expect(
        await send(request.id, {
          picks: form.questions[0].options.length > 0 ? [0] : null,
          text: form.command ? "" : "Redis",
        }),
      ).toEqual({ state: "sent" });
    }
    expect(existsSync(record.path)).toBe(false);
  });

  test.each([{ isPassing: true }, { settings: { values: { ...DEFAULTS, decisions: false } } }])(
    "is not written, and no pin is offered: %#",
    async (fields) => {
      const { session, record } = project();
      const { store, decide } = session(fields);
      const id = await decide(API, { picks: [1] });
      expect([existsSync(record.path), store.get(id).request.isRecorded]).toEqual([false, undefined]);
    },
  );

  test("that cannot be used costs no question and no answer", async () => {
    const { session, record } = project();
    mkdirSync(record.path, { recursive: true });
    const { decide, result, warnings } = session();
    expect(result(await decide(API, { picks: [1] })).answers).toMatchObject([{ selected: ["Keep it"] }]);
    expect(warnings).toEqual(
      ["read", "written"].map((what) => expect.stringContaining(`${record.path}, cannot be ${what}`)),
    );
  });
});

describe("asked again", () => {
  async function askedAgain(call, answer = { picks: [1], note: "until June" }) {
    const world = project();
    await world.session().decide(API, answer);
    const next = world.session();
    const id = next.ask(call);
    return { ...world, ...next, id, panel: panelOn(next.store, id, { columns: 120 }) };
  }
  const chosen = () => `On ${dayOf(new Date().toISOString())} you chose Keep it. Note: until June`;

  test("means the same question, options and context, with any guess and in any order", async () => {
    const { earlier, record, ask, id } = await askedAgain(API);
    appendFileSync(record.path, "{torn");
    const same = [{ ...API, options: ["Keep it", "Drop it (Recommended)"] }, { questions: [NAME, API] }];
    const others = [
      { ...API, context: "In v1." },
      { ...API, question: "drop the old API?" },
      { ...API, options: ["Drop it", "Keep it", "Wait"] },
    ];
    expect([...same, ...others].map((call) => earlier(call)?.note)).toEqual([
      "until June",
      "until June",
      ...others.map(() => undefined),
    ]);
    expect(ask(API)).toBe(id);
  });

  test.each([{ ...API, guess: "Drop it" }, API])(
    "shows the choice, picks nothing, and Enter stops once: %j",
    async (call) => {
      const { panel, result, id, store } = await askedAgain(call);
      expect(panel.screen()).toContain(chosen());
      expect(requestText({ ...store.get(id), source: { agent: "pi", cwd: "/" } }, true)).toContain(chosen());
      expect(store.get(id).draft.answers[0].picks).toBeNull();
      expect(panel.press(KEY.enter).screen()).toMatch(/This would send Drop it, but on \S+ you chose Keep it\./);
      expect(result(id)).toBeUndefined();
      panel.press(KEY.enter);
      expect(result(id).answers).toEqual([{ question: API.question, selected: ["Drop it"] }]);
    },
  );

  test("stops once in a questionnaire that Enter alone went through", async () => {
    const { panel, result, id } = await askedAgain({
      questions: [
        { ...API, guess: "Drop it" },
        { ...NAME, guess: "x" },
      ],
    });
    expect(panel.press(KEY.enter, KEY.enter, KEY.enter).screen()).toContain("This would send Drop it");
    expect(result(id)).toBeUndefined();
  });

  test.each([
    ["Keep it", [KEY.enter]],
    ["Drop it", ["1", KEY.enter]],
    ["Drop it", ["2", KEY.enter]],
  ])("does not stop the same choice, or one that is made on purpose: %s %j", async (guess, keys) => {
    const { panel, result, id } = await askedAgain({ ...API, guess });
    panel.press(...keys);
    expect(result(id).status).toBe("answered");
  });

  test("one key pins, and a pin goes to the answer that replaces its own", async () => {
    const { panel, said, session } = await askedAgain(API);
    expect(panel.press("2", ALT_P).screen()).toContain("This answer will be pinned");
    panel.press(KEY.enter);
    expect(said()).toEqual(["Keep it!", "Keep it"]);
    const { store, ask } = session();
    const third = panelOn(store, ask(API), { columns: 120 });
    expect(third.screen()).toContain("This answer will be pinned");
    third.press("1", KEY.enter);
    expect(said()).toEqual(["Drop it!", "Keep it", "Keep it"]);
  });
});

import { readdirSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withAnswer } from "../../src/core/draft.ts";
import { reportAssumptions } from "../../src/inbox/assumptions.ts";
import { Folder } from "../../src/inbox/folder.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { sweep } from "../../src/inbox/sweep.ts";
import { processName, thisProcess } from "../../src/system/process.ts";
import { DATABASE, machine, pick, picking, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

const first = (inbox) => until(() => inbox.open()[0]);

describe("an asker that runs", () => {
  test("a request shows with its source, and its answer ends the waiting call", async () => {
    const box = machine();
    const inbox = box.viewer();
    const changes = [];
    inbox.subscribe(({ type }) => changes.push(type));
    const asker = box.session({ name: "checkout", parent: "7_1" });
    const {
      request: { id },
      end,
    } = asker.asker.askAndWait(formOf(DATABASE));
    const item = await first(inbox);
    expect(item.source).toEqual({ agent: "pi", cwd: "/home/me/shop", name: "checkout", running: true });
    expect([inbox.isAwaited(item.request.id), inbox.askerOf(item.request.id).parent]).toEqual([true, "7_1"]);
    expect(await pick(inbox, item, 1)).toEqual({ state: "sent" });
    await end;
    expect(asker.result(id).answers).toEqual([{ question: "Which database?", selected: ["SQLite"] }]);
    expect(inbox.get(item.request.id).outcome).toMatchObject({ status: "answered", via: "phone" });
    expect(changes).toEqual(["asked", "settled"]);
    expect(box.files().map((name) => name.split(".")[1])).toEqual(["done"]);
    expect(box.warnings).toEqual([]);
  });

  test("those that hold an agent up come first, and a viewer can leave out its own session", async () => {
    const box = machine();
    box.session({ session: "idle" }).ask({ question: "Later?" });
    box.session({ session: "held" }).asker.askAndWait(formOf(DATABASE));
    const questions = (inbox) => inbox.open().map(({ request }) => request.questions[0].question);
    expect(questions(box.viewer())).toEqual(["Which database?", "Later?"]);
    expect(questions(box.viewer({ except: "held" }))).toEqual(["Later?"]);
  });

  test("drafts go both ways, and edits made at once are both kept", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const inbox = box.viewer();
    const { request, draft } = await first(inbox);
    asker.store.edit(id, withAnswer(draft, 0, { text: "DuckDB" }));
    inbox.edit(request.id, withAnswer(draft, 0, { note: "for now" }));
    const isMerged = ({ draft }) => draft.answers[0].text === "DuckDB" && draft.answers[0].note === "for now";
    await until(() => isMerged(asker.store.get(id)) && isMerged(inbox.get(request.id)));
    expect(isMerged(box.viewer().get(request.id))).toBe(true);
  });

  test("an answer is told that it was sent, also if another took its place in the folder as the asker took it", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const [one, other] = [box.viewer(), box.viewer()];
    const item = await first(one);
    const accept = asker.store.accept.bind(asker.store);
    let late: unknown;
    asker.store.accept = (...args) => {
      late ??= other.submit(item.request.id, {
        intent: "send",
        via: "phone",
        replacement: picking(item, 1),
        changes: true,
      });
      return accept(...args);
    };
    expect(await pick(one, item, 0)).toEqual({ state: "sent" });
    expect(await late).toMatchObject({ state: "refused", message: expect.stringContaining("PostgreSQL") });
    expect(asker.result(id).answers[0].selected).toEqual(["PostgreSQL"]);
  });

  test("what is sent is the draft that the viewer showed, whatever the asker's has become", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const inbox = box.viewer();
    const item = await first(inbox);
    inbox.edit(item.request.id, picking(item, 0));
    const sent = inbox.submit(item.request.id, { intent: "send", via: "phone" });
    asker.store.edit(id, picking(item, 1));
    expect(await sent).toEqual({ state: "sent" });
    expect(asker.result(id).answers[0].selected).toEqual(["PostgreSQL"]);
  });

  test("the second to answer is told what was sent and from where, and keeps their text", async () => {
    const box = machine();
    box.session().ask(DATABASE);
    const [phone, late] = [box.viewer(), box.viewer()];
    const item = await first(late);
    late.edit(item.request.id, withAnswer(item.draft, 0, { text: "DuckDB", state: "confirmed" }));
    const [won, lost] = await Promise.all([
      pick(phone, item, 1),
      late.submit(item.request.id, { intent: "send", via: "terminal" }),
    ]);
    expect(won).toEqual({ state: "sent" });
    expect(lost).toMatchObject({ state: "refused", message: expect.stringMatching(/phone: SQLite/) });
    expect(late.get(item.request.id).draft.answers[0].text).toBe("DuckDB");
  });

  test("an answer given at the asker beats a reply that it has not taken", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const inbox = box.viewer();
    const replying = pick(inbox, await first(inbox), 1);
    await pick(asker.store, asker.store.get(id), 0, "terminal");
    expect(await replying).toMatchObject({ state: "refused", message: expect.stringMatching(/terminal: PostgreSQL/) });
    expect(box.warnings).toEqual([expect.stringMatching(/came too late.*SQLite/)]);
  });

  test("an incomplete answer is refused, and leaves the request open", async () => {
    const box = machine();
    box.session().ask(DATABASE);
    const inbox = box.viewer();
    const { request } = await first(inbox);
    expect(await inbox.submit(request.id, { intent: "send", via: "phone" })).toMatchObject({ state: "refused", q: 0 });
    expect([inbox.open().length, box.files("reply")]).toEqual([1, []]);
  });

  test("nobody is told sent while the journal cannot take the answer", async () => {
    const box = machine();
    const asker = box.session();
    const { id } = asker.asker.askAndWait(formOf(DATABASE)).request;
    const inbox = box.viewer();
    asker.disk.isFull = true;
    let submitted: unknown;
    const replying = pick(inbox, await first(inbox), 1).then((result) => (submitted = result));
    await until(() => box.warnings.length > 0);
    expect([submitted, asker.result(id), box.files("done")]).toEqual([undefined, undefined, []]);
    asker.disk.isFull = false;
    await replying;
    await until(() => asker.result(id));
    expect(box.warnings).toEqual([expect.stringMatching(/stays queued.*no space/)]);
  });
});

describe("an asker that does not run", () => {
  test("an answer is queued with the command that resumes, and is taken on resume", async () => {
    const box = machine();
    const asker = box.session();
    const { id } = asker.asker.askAndWait(formOf(DATABASE)).request;
    await asker.publisher.close();
    const inbox = box.viewer();
    const item = await first(inbox);
    expect([item.source.running, inbox.isAwaited(item.request.id)]).toEqual([false, false]);
    expect(await pick(inbox, item, 1)).toEqual({ state: "queued", resume: "pi --session one" });
    expect(await pick(box.viewer(), item, 0)).toMatchObject({ message: expect.stringMatching(/queued.*SQLite/) });
    const resumed = box.session({ branch: asker.branch });
    expect(resumed.result(id).answers[0].selected).toEqual(["SQLite"]);
    await until(() => !inbox.get(item.request.id).queued);
    expect(inbox.get(item.request.id).outcome.status).toBe("answered");
  });

  test("a draft made meanwhile is there on resume, under the same id", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    await asker.publisher.close();
    const inbox = box.viewer();
    const { request, draft } = await first(inbox);
    inbox.edit(request.id, withAnswer(draft, 0, { text: "Duck" }));
    inbox.close();
    expect(box.session({ branch: asker.branch }).store.get(id).draft.answers[0].text).toBe("Duck");
    expect(box.viewer().open()).toMatchObject([{ request: { id: request.id }, source: { running: true } }]);
  });
});

test.each(["its own session", "a viewer", "a viewer while the asker is away"])(
  "an answer that came whole and is taken back by %s is the draft, with the earlier entry beside it",
  async (who) => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    asker.outbox.pause();
    asker.change(id, 0, { text: "DuckDB" });
    const inbox = box.viewer();
    await until(() => inbox.open()[0]?.draft.answers[0].text);
    if (who.endsWith("away")) await asker.publisher.close();
    const item = await first(inbox);
    expect((await pick(inbox, item, 1)).state).toBe("queued");
    const refusal = await (who === "its own session" ? asker.store.takeBack(id) : inbox.takeBack(item.request.id));
    const { store } = who.endsWith("away") ? box.session({ branch: asker.branch }) : asker;
    for (const draft of [() => store.getOpen(id)?.draft, () => inbox.getOpen(item.request.id)?.draft])
      await expect.poll(draft).toMatchObject({ answers: [{ picks: [1], text: "" }], unmerged: [{ text: "DuckDB" }] });
    expect(refusal).toBeUndefined();
  },
);

describe("no stale entry stays", () => {
  test.each([
    ["a withdrawal", (asker, id) => asker.store.settle(id, { status: "withdrawn", via: "model" })],
    ["a move to a branch without it", (asker) => asker.branch.splice(0) && asker.restore()],
    ["a fork", (asker) => asker.publisher.close({ moved: true })],
  ])("after %s", async (_name, act) => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const inbox = box.viewer();
    const item = await first(inbox);
    await act(asker, id);
    await until(() => {
      inbox.refresh();
      return inbox.open().length === 0;
    });
    expect(await pick(inbox, item, 0)).toMatchObject({ state: "refused", message: expect.stringMatching(/no longer/) });
    expect(box.files("open")).toEqual([]);
  });

  test("after a session without a file ends", async () => {
    const box = machine();
    const asker = box.session({ file: undefined });
    asker.ask(DATABASE);
    await asker.publisher.close();
    expect(box.viewer().open()).toEqual([]);
  });

  test("an old reply does not settle a reopened question", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const stale = box.viewer();
    const item = await first(stale);
    stale.close();
    const length = asker.branch.length;
    await pick(asker.store, asker.store.get(id), 0, "terminal");
    asker.branch.splice(length);
    asker.restore();
    expect((await pick(stale, item, 1)).state).toBe("refused");
    expect(asker.result(id)).toBeUndefined();
    expect(box.viewer().open()).toHaveLength(1);
  });
});

test("a session that cannot be found keeps its queued answer for 30 days, and takes it wherever it resumes", async () => {
  const box = machine();
  const [moved, deleted] = ["moved", "deleted"].map((session) => box.session({ session }));
  const [id] = [moved, deleted].map((each) => each.ask(DATABASE));
  const inbox = box.viewer();
  for (const { publisher } of [moved, deleted]) await publisher.close();
  for (const item of inbox.open()) await pick(inbox, item, 1);
  for (const { file } of [moved, deleted]) rmSync(file);
  const sweepAfter = (days) => sweep(new Folder(box.data, expect.fail), undefined, Date.now() + days * 86_400_000);
  // The time counts from when it was first missed, however old the request is.
  sweepAfter(90);
  sweepAfter(29);
  expect((await box.run("list")).stdout.match(/queued, session not found/g)).toHaveLength(2);
  expect(box.session({ session: "moved", branch: moved.branch }).result(id).answers[0].selected).toEqual(["SQLite"]);
  sweepAfter(31);
  expect(box.files()).toEqual([]);
});

test("a subagent's assumptions reach its own parent's session, once", async () => {
  const box = machine();
  const asker = box.session();
  const report = { request: asker.store.get(asker.ask(DATABASE)).request, source: { agent: "subagent", cwd: "/a" } };
  const taken = [];
  reportAssumptions(box.data, "parent", report);
  reportAssumptions(box.data, "another", report);
  // The session is also open in the Pi that started this subagent.
  reportAssumptions(box.data, "parent", { ...report, parent: processName(process.ppid) });
  // A fork goes on with the subagents that its own process started, and with no others.
  const forked = { ...report, parent: thisProcess() };
  reportAssumptions(box.data, "forked", forked);
  reportAssumptions(box.data, "forked", report);
  const inbox = new Inbox({
    data: box.data,
    warn: box.warn,
    parent: { session: "parent", ancestors: () => ["forked"], take: (each) => taken.push(each) },
  });
  box.running.push(inbox);
  inbox.watch();
  reportAssumptions(box.data, "parent", report);
  await until(() => box.files("assumed").length === 3);
  expect(taken.toSorted((a, b) => Number("parent" in a) - Number("parent" in b))).toEqual([report, report, forked]);
});

test("1,000 requests leave the folder, the descriptors, the timers and a viewer level", async () => {
  const box = machine();
  const inbox = box.viewer();
  const asker = box.session();
  const descriptors = () => readdirSync("/dev/fd").length;
  const before = descriptors();
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  for (let count = 0; count < 1000; count++) {
    const id = asker.ask({ ...DATABASE, question: `Number ${count}?` });
    asker.store.edit(id, picking(asker.store.get(id), 0));
    await asker.store.submit(id, { intent: "send", via: "terminal" });
  }
  vi.advanceTimersByTime(5 * 60_000);
  expect([box.files().length, vi.getTimerCount()]).toEqual([50, 0]);
  vi.useRealTimers();
  asker.ask(DATABASE);
  await first(inbox);
  expect(inbox.all().length).toBeLessThanOrEqual(201);
  expect(descriptors()).toBeLessThanOrEqual(before);
});

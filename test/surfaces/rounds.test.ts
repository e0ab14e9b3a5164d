// A plan's second round in the panel: its changes, earlier comments, suggestions, and what stops a sending.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requestText } from "../../src/hosts/cli/show.ts";
import { withContextFile } from "../../src/hosts/shared/context-file.ts";
import { answerWith, ROUND_COMMENTS, ROUNDS } from "../support/documents.ts";
import { machine, pick, until } from "../support/inbox.ts";
import { KEY, openPanel, panelOn } from "../support/panel.ts";
import { formOf, memoryStore } from "../support/store.ts";

const ASK = { question: "Go ahead?", options: ["Approve", "Revise"] };
const [DELETE, CTRL_E, CTRL_U] = ["\x1b[3~", "\x05", "\x15"];

/** A session that shows plan.md. `show` writes the file and asks, and resolves to the id. */
function planSession() {
  const box = machine();
  const session = box.session();
  const path = join(box.agentDir, "plan.md");
  async function show(text, context = "@plan.md") {
    writeFileSync(path, text);
    return session.asker.ask(await withContextFile(formOf({ ...ASK, context }), box.agentDir, box.data)).id;
  }
  return { ...session, box, path, show };
}

async function secondRound() {
  const session = planSession();
  await answerWith(session.store, await session.show(ROUNDS[0]), ROUND_COMMENTS);
  return { ...session, id: await session.show(ROUNDS[1], "@./plan.md") };
}

describe("a plan that is shown again", () => {
  test("opens on its changes, also after a resume and in the inbox", async () => {
    const { store, id, branch, box } = await secondRound();
    const resumed = memoryStore(branch);
    resumed.restore();
    const inbox = box.viewer();
    const item = await until(() => inbox.open()[0]);
    for (const panel of [panelOn(store, id), panelOn(resumed.store, id), panelOn(inbox, item.request.id)]) {
      expect(panel.screen()).toContain("Since you read it, 3 changes: 2 lines added, 2 removed.");
      expect(panel.press(KEY.ctrlO).screen()).toMatch(
        /- Drop the old table at once\.\n.*3 +\+ Drop the old table after a week\.\n.*lines changed: On the old “Drop the old.*\n.*Keep it for a week/,
      );
    }
    expect(requestText(item, false)).toMatch(/\+ Email all customers\.[\s\S]*lines unchanged: Add a rollback/);
    expect(JSON.stringify(branch.findLast(({ data }) => data.op === "asked"))).not.toContain("at once");
  });

  test("goes from change to change, and sends an earlier comment again with one key", async () => {
    const { store, id, result } = await secondRound();
    const panel = panelOn(store, id).press(KEY.ctrlO);
    const visited = [..."]]]]]["].map((key) => /Line (\d+) of/.exec(panel.press(key).screen())[1]);
    expect(visited).toEqual(["3", "20", "29", "40", "3", "40"]);
    expect(panel.press("[").screen()).toContain("lines unchanged: Add a rollback");
    panel.press("a", "a", "[", "a", KEY.esc, "2", KEY.enter);
    await until(() => result(id));
    expect(result(id).comments).toMatchObject([
      { lines: "29", quote: "Entry number 30.", text: "Add a rollback" },
      { lines: "20", text: "On the old “Entry number 20.”: Needed?" },
    ]);
  });

  test("is searched whole", async () => {
    const { store, id } = await secondRound();
    expect(panelOn(store, id).press(KEY.ctrlO).type("/number 12").screen()).toMatch(/›.*12 +Entry number 12/);
  });

  test("is compared with what was last read, and not with what was withdrawn unread", async () => {
    const { store, asker, id, show } = await secondRound();
    asker.withdraw(id);
    expect(store.get(await show("Third")).request.lastRound.context).toBe(ROUNDS[0]);
  });

  test("keeps its comments past a question that shows it unchanged, and each of them once", async () => {
    const { store, show } = planSession();
    await answerWith(store, await show(ROUNDS[0]), ROUND_COMMENTS);
    await answerWith(store, await show(ROUNDS[0]), ROUND_COMMENTS.slice(-1));
    await answerWith(store, await show(ROUNDS[0]), []);
    const revised = await show(ROUNDS[1]);
    expect(store.get(revised).request.lastRound.comments).toEqual(ROUND_COMMENTS);
    await answerWith(store, revised, []);
    expect(store.get(await show("Third")).request.lastRound.comments).toEqual([]);
  });

  test.each([
    ["is followed under a new name", renameSync, "@new.md", ROUNDS[0]],
    ["is followed into a context without a file", () => {}, ROUNDS[1], ROUNDS[0]],
    ["is not taken for another file that is much like it", () => {}, "@new.md", undefined],
  ])("%s", async (_, move, context, followed) => {
    const { store, asker, box, path, show } = planSession();
    await answerWith(store, await show(ROUNDS[0]), ROUND_COMMENTS);
    move(path, join(box.agentDir, "new.md"));
    writeFileSync(join(box.agentDir, "new.md"), ROUNDS[1]);
    const form = await withContextFile(formOf({ ...ASK, context }), box.agentDir, box.data);
    expect(asker.ask(form).lastRound?.context).toBe(followed);
  });

  test("without a file follows only a context that was commented on", async () => {
    const { store, ask } = memoryStore();
    const ids = [];
    for (const [context, comments] of [
      ["One", []],
      ["Two", [{ from: 1, to: 1, text: "No" }]],
      ["Three", []],
    ]) {
      ids.push(ask({ ...ASK, context }));
      await answerWith(store, ids.at(-1), comments);
    }
    ids.push(ask({ ...ASK, question: "Another matter?", context: "Four" }));
    expect(ids.map((id) => store.get(id).request.lastRound?.context)).toEqual([undefined, undefined, "Two", undefined]);
  });
});

test("a plan without a file is followed past a question about something else", async () => {
  const { store, ask } = memoryStore();
  await answerWith(store, ask({ ...ASK, context: ROUNDS[0] }), ROUND_COMMENTS);
  await answerWith(store, ask({ ...ASK, question: "Which week?", context: "You asked for a week." }), []);
  const { lastRound } = store.get(ask({ ...ASK, question: "And now?", context: ROUNDS[1] })).request;
  expect(lastRound).toMatchObject({ context: ROUNDS[0], comments: ROUND_COMMENTS });
});

test.each([
  [ROUNDS[1], ROUNDS[0]],
  ["Release notes", undefined],
])("a new file follows a commented text only if it keeps most of its lines (%#)", async (text, followed) => {
  const { store, ask, show } = planSession();
  await answerWith(store, ask({ ...ASK, context: ROUNDS[0] }), ROUND_COMMENTS);
  expect(store.get(await show(text)).request.lastRound?.context).toBe(followed);
});

describe("a suggestion", () => {
  const context = "One\nTwo\nThree\nFour";

  test("replaces or deletes lines, with words or without, and one that changes nothing is none", async () => {
    const panel = openPanel({ ...ASK, context }).press(KEY.ctrlO, CTRL_E, KEY.enter, KEY.down, CTRL_E);
    panel.type(" more").press(KEY.ctrlN).type("Why not").press(KEY.enter, KEY.down, KEY.shiftDown, DELETE, DELETE);
    expect(panel.screen()).toMatch(/Why not\n.*Replace with: Two more[\s\S]*Lines 3-4: Delete these lines/);
    panel.press(KEY.ctrlO, "2", KEY.enter);
    expect((await until(panel.result)).comments).toEqual([
      { on: "context", lines: "2", quote: "Two", text: "Why not", replace: "Two more" },
      { on: "context", lines: "3-4", quote: "Three\nFour", text: "", replace: "" },
    ]);
  });

  test("stops Enter once from taking the guess, and does not stop a choice", async () => {
    const suggested = () =>
      openPanel({ ...ASK, guess: "Approve", context }).press(KEY.ctrlO, CTRL_E, CTRL_U, KEY.enter, KEY.esc);
    const panel = suggested().press(KEY.enter);
    expect([panel.screen(), panel.result()]).toEqual([
      expect.stringContaining("You have 1 comment, and this would send Approve (guess)"),
      undefined,
    ]);
    for (const sent of [
      panel.press(KEY.enter),
      suggested().press("1", KEY.enter),
      suggested().press(KEY.down, KEY.enter),
    ])
      expect((await until(sent.result)).comments).toHaveLength(1);
  });
});

describe("a file that changes while its request is open", () => {
  test.each([
    ["is rewritten", (path) => writeFileSync(path, "Copy\nDrop it all"), /- Keep\n.*\+ Drop it all/],
    ["is deleted", (path) => rmSync(path), /there is no file/],
    ["becomes binary", (path) => writeFileSync(path, "\0\x01"), /not UTF-8 text/],
    ["passes the limit", (path) => writeFileSync(path, "x".repeat(3 << 20)), /limit of 2 MB/],
  ])("and %s stops the sending once, here and in the inbox", async (_, change, shown) => {
    for (const isRemote of [false, true]) {
      const { store, box, path, show, result } = planSession();
      const id = await show("Copy\nKeep");
      const requests = isRemote ? box.viewer() : store;
      const { request } = await until(() => requests.open()[0]);
      const panel = panelOn(requests, request.id, { columns: 200 }).press("1", KEY.ctrlN, "x", KEY.enter);
      change(path);
      panel.press(KEY.enter);
      await until(() => panel.screen().includes("has changed on disk"));
      expect([panel.screen(), result(id)]).toEqual([expect.stringMatching(shown), undefined]);
      panel.press(KEY.enter);
      expect(await until(() => result(id))).toMatchObject({
        answers: [{ selected: ["Approve"], note: "x" }],
        contextChanged: true,
      });
      expect(box.warnings).toEqual([]);
    }
  });

  test("is shown in the reader when a review is sent", async () => {
    const { store, asker, path } = planSession();
    writeFileSync(path, "Drop");
    const form = formOf({ questions: [ASK, { ...ASK, question: "Now?" }], context: "Copy" });
    const { id } = asker.ask({ ...form, contextFile: "plan.md", contextPath: path });
    const panel = panelOn(store, id).press(KEY.enter, KEY.enter, KEY.enter);
    await expect.poll(panel.screen).toMatch(/On disk[\s\S]*- Copy\n.*\+ Drop/);
  });

  test.each([
    ["keeps growing", "Drop all", true],
    ["is as it was again", "Copy\r\n", undefined],
  ])("and then %s can be answered", async (_, later, contextChanged) => {
    const { store, path, show, result } = planSession();
    const id = await show("Copy");
    const states = [];
    for (const text of ["Drop", later]) {
      writeFileSync(path, text);
      states.push((await pick(store, store.get(id), 0)).state);
    }
    expect([states, result(id).contextChanged]).toEqual([["refused", "sent"], contextChanged]);
  });

  test("does not void an answer that was queued, but marks it", async () => {
    const { box, branch, publisher, path, show } = planSession();
    const id = await show("Copy");
    await publisher.close();
    const inbox = box.viewer();
    await pick(inbox, inbox.open()[0], 0);
    writeFileSync(path, "Drop");
    expect(box.session({ branch }).result(id)).toMatchObject({ status: "answered", contextChanged: true });
  });
});

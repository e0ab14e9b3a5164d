// Replies, approvals and notices, and the reason, between a real asker and a real inbox.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { withReason } from "../../src/asking/reason.ts";
import { openStop } from "../../src/asking/stop.ts";
import { judge } from "../../src/core/answers.ts";
import { contextBlocks } from "../../src/core/document/index.ts";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { messageOf, verdictOf } from "../../src/core/stops/answers.ts";
import { approvalForm, listsTurn, noticeForm, replyForm } from "../../src/core/stops/forms.ts";
import { requestText } from "../../src/hosts/cli/show.ts";
import { endingText, summaryOf } from "../../src/inbox/words.ts";
import { keepSecret } from "../../src/secrets/files.ts";
import { followUpOf } from "../../src/store/requests.ts";
import { gitBranch } from "../../src/system/git.ts";
import { DATABASE, machine, pick, picking, until } from "../support/inbox.ts";
import { KEY, panelOn } from "../support/panel.ts";
import { formOf, memoryStore } from "../support/store.ts";

const PUSH = { tool: "Bash", command: "git push --force" };
const DIALOG = { what: "Trust this folder?", where: "its terminal" };

async function stopped(form, { box = machine(), who = {}, settings = {} } = {}) {
  const { data, warn } = box;
  const values = { ...DEFAULTS, ...settings };
  const stop = openStop(form, { data, warn, settings: { values }, who: { agent: "cli", cwd: "/shop", ...who } });
  box.running.push(stop);
  const inbox = box.viewer();
  const item = inbox.open().at(-1);
  const { id } = item.request;
  const send = (answer, { intent = "send", ...draft } = {}) =>
    inbox.submit(id, { intent, via: "phone", replacement: { ...withAnswer(item.draft, 0, answer), ...draft } });
  return { box, stop, inbox, item, id, send };
}

describe("an approval", () => {
  test("shows all of its command, with what cannot be seen spelled out", async () => {
    const command = "echo ok\x1b[2K\rrm -rf ~ #\u202e\u200b\u00a0⟨\n```\n**a** <b>\tc";
    const { inbox, item, id } = await stopped(approvalForm({ tool: "Bash", command }));
    const lines = ["echo ok⟨U+001B⟩[2K⟨U+000D⟩rm -rf ~ #⟨U+202E⟩⟨U+200B⟩⟨U+00A0⟩⟨U+27E8⟩", "```", "**a** <b>⟨U+0009⟩c"];
    expect(requestText(item, true)).toContain(`Command\n  ${lines.join("\n  ")}`);
    for (const line of lines) expect(panelOn(inbox, id).screen()).toContain(line);
    expect(() => approvalForm({ tool: "Bash", command: "x".repeat(3e6) })).toThrow("too long");
  });

  test("is allowed once, or denied with a reason", async () => {
    const allowed = await stopped(approvalForm(PUSH));
    expect((await allowed.send({})).state).toBe("refused");
    expect((await allowed.send({ picks: [0], note: "only main" })).message).toContain(
      "a note beside “Allow once”. Choose “Deny”, or remove it.",
    );
    expect(await allowed.send({ picks: [0] })).toEqual({ state: "sent" });
    expect(verdictOf(await allowed.stop.answered)).toEqual({ isAllowed: true, reason: "" });
    const denied = await stopped(approvalForm(PUSH));
    await denied.send({ picks: [1], note: "not on main" });
    expect(verdictOf(await denied.stop.answered)).toEqual({ isAllowed: false, reason: "not on main" });
    const dismissed = await stopped(approvalForm(PUSH));
    await dismissed.send({ picks: [0] }, { intent: "cancel" });
    expect(verdictOf(await dismissed.stop.answered)).toBeUndefined();
  });

  test("is not allowed by Enter alone, nor by a sentence and Enter", async () => {
    const { inbox, id, stop } = await stopped(approvalForm(PUSH));
    const panel = panelOn(inbox, id);
    expect(panel.press(KEY.enter, KEY.enter).screen()).toContain("pick “Allow once” with 1 or Space first");
    panel.type("1 of these is wrong").press(KEY.enter, KEY.enter);
    expect(panel.screen()).not.toContain("✓");
    expect(panel.type("1").press(KEY.enter).screen()).toContain("cannot take a note beside “Allow once”");
    panel.type("2").press(KEY.enter);
    expect(verdictOf(await stop.answered)).toEqual({ isAllowed: false, reason: "1 of these is wrong" });
  });

  test("is taken out again if its asker does not take it", async () => {
    const { box, inbox, id, item } = await stopped(approvalForm(PUSH));
    // An entry that no publisher watches, as that of a suspended process.
    const [name] = box.files(".open");
    copyFileSync(join(box.folder, name), join(box.folder, "000000000000-stuck.open"));
    const stuck = await until(() => inbox.open().find(({ request }) => request.id !== id));
    const clock = vi.spyOn(performance, "now").mockReturnValueOnce(0).mockReturnValue(Infinity);
    onTestFinished(() => clock.mockRestore());
    const submitted = await inbox.submit(stuck.request.id, {
      intent: "send",
      via: "phone",
      replacement: picking(item, 0),
    });
    expect([submitted.message, box.files(".reply")]).toEqual([expect.stringContaining("never queued"), []]);
  });

  test("is never given by an agent, queued, or joined to one that reads the same", async () => {
    const box = machine();
    const { asker, store } = box.session();
    const [first, second] = [0, 1].map(() => asker.ask(approvalForm(PUSH), { onEnd() {} }));
    expect(second.id).not.toBe(first.id);
    const inbox = box.viewer();
    const [item] = inbox.open();
    expect((await pick(inbox, item, 0, "agent")).message).toContain("never an agent");
    asker.release("interrupted");
    expect((await pick(store, store.get(first.id), 0)).message).toContain("never queued");
    await asker.unpublish();
    expect((await pick(inbox, item, 0)).message).toContain("never queued");
    expect(box.files(".reply")).toEqual([]);
  });
});

test("a plan is in sight at 80x24, with its reason after it", async () => {
  const context = Array.from({ length: 20 }, (_, line) => `- Step ${line + 1}`).join("\n");
  const reason = { prompt: "Plan a cache", said: "I have read the store.\n\nThree steps are risky." };
  const { inbox, id } = await stopped({ ...formOf(DATABASE), context, contextFile: "plan.md", reason });
  const panel = panelOn(inbox, id);
  expect(panel.screen()).toContain("Step 8");
  expect(panel.press(KEY.ctrlO).type("G").screen()).toMatch(/Step 20.*Plan a cache.*Three steps are risky/s);
});

test("a notice says where to go, takes no answer, and Enter dismisses it", async () => {
  const { inbox, id, item, stop, send } = await stopped(noticeForm(DIALOG));
  expect((await send({ picks: [0] })).message).toBe("This cannot be answered from here. Answer in its terminal.");
  expect(requestText(item, true)).toMatch(/notice.*Trust this folder\?.*Answer in its terminal/s);
  const panel = panelOn(inbox, id);
  expect(panel.screen()).toMatch(/Answer in its terminal.*enter dismiss/s);
  panel.press(KEY.enter);
  expect((await stop.answered).outcome.status).toBe("cancelled");
  await until(() => inbox.unfinished().length === 0);
});

test("a reply is named by what it asks, needs words, and sends just those", async () => {
  const message = "I moved the files.\n\nShall I delete the old folder too?";
  expect(["questions", "all", "off"].map((stops) => listsTurn(stops, message))).toEqual([true, true, false]);
  expect(["questions", "all", "off"].map((stops) => listsTurn(stops, "Done."))).toEqual([false, true, false]);
  const { item, send, stop } = await stopped(replyForm(message));
  expect([summaryOf(item.request), item.request.context]).toEqual(["Shall I delete the old folder too?", message]);
  expect((await send({ state: "skipped" })).state).toBe("refused");
  await send({ text: "keep it" });
  const { request, draft, outcome } = await stop.answered;
  expect(messageOf(resultOf(request, draft, outcome))).toBe("keep it");
});

test.each([
  ["pictures", "a picture", { picks: [0], images: ["/a.png"] }, {}],
  ["pictures", "a picture", { picks: [0], note: "like /tmp/a.png" }, {}],
  ["pictures", "a picture", { text: "like ~/a.png" }, {}],
  ["pictures", "a picture", { picks: [0] }, { note: "like ./a.png" }],
  ["notes", "a note", { picks: [0], note: "why" }, {}],
  ["notes", "a note", { picks: [0] }, { note: "why" }],
  ["comments", "comments", { picks: [0] }, { comments: [{ from: 1, to: 1, text: "no" }] }],
  ["ownAnswer", "an own answer", { text: "Redis" }, {}],
  ["skip", "a skipped question", { state: "skipped" }, {}],
  ["askBack", "an Ask back", {}, { askBack: "why?" }],
])("a client that lacks %s stops the sending, and the draft stays", async (part, words, answer, fields) => {
  const { store, asker } = memoryStore();
  const plain = formOf({ ...DATABASE, context: "A plan" });
  const { id } = asker.ask({ ...plain, limits: [{ lacks: [part] }] });
  const draft = { ...withAnswer(emptyDraft(plain), 0, answer), ...fields };
  const intent = part === "askBack" ? "clarify" : "send";
  store.edit(id, draft);
  expect((await store.submit(id, { intent, via: "window" })).message).toContain(`cannot take ${words}`);
  expect(store.getOpen(id).draft).toEqual(draft);
  expect(judge({ ...plain, limits: [{ lacks: [part], option: 1 }] }, draft, intent).ok).toBe(true);
});

test.each([
  [undefined, "Answered in the agent's own dialog."],
  [1, "Answered from the agent's own dialog: SQLite"],
])("when the client's dialog wins, the inbox says so, and never with its own draft", async (option, words) => {
  const { inbox, id, item, stop, send } = await stopped(formOf(DATABASE));
  inbox.edit(id, picking(item, 0));
  await stop.endInClient("answered", option && picking(item, option));
  expect(await stop.answered).toBeUndefined();
  expect((await send({ picks: [0] })).message).toContain(words);
  const { request, draft, outcome } = inbox.get(id);
  expect(endingText(request, draft, outcome)).toBe(words);
});

test.each([replyForm("Shall I go on?"), approvalForm(PUSH), noticeForm(DIALOG)])(
  "a $kind rings, and is withdrawn",
  async (form) => {
    const box = machine();
    const log = join(box.agentDir, "rung");
    writeFileSync(log, "");
    const { stop } = await stopped(form, { box, settings: { notifyAfter: 0, notifyCommand: `cat >> ${log}` } });
    await until(() => readFileSync(log, "utf8"));
    await stop.close();
    const rung = readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
    expect(rung).toMatchObject(["waiting", "settled"].map((event) => ({ event, question: summaryOf(form) })));
  },
);

describe("the reason", () => {
  test("is masked, is in the inbox and in no journal, and outlasts a restart", async () => {
    const box = machine();
    const { data, agentDir: cwd } = box;
    mkdirSync(join(cwd, ".git"));
    writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/fix/login\n");
    await keepSecret(data, "tok-1234567890");
    const said = `${"Long ago. ".repeat(500)}The key tok-1234567890 works.`;
    const told = { data, cwd, said, prompt: `Use tok-1234567890 for\nthe login. ${"More. ".repeat(500)}` };
    const first = box.session();
    first.asker.ask(withReason(formOf(DATABASE), told));
    await stopped(withReason(replyForm("Is tok-1234567890 right?"), told), { box });
    await first.asker.unpublish();
    box.session({ branch: first.branch });
    const inbox = box.viewer();
    const item = inbox.open().find(({ request }) => !request.kind);
    expect(requestText(item, false)).toMatch(
      /shop \(fix\/login\) · pi.*Use \[masked secret\] for the login.*The key \[masked secret\] works/s,
    );
    expect(requestText(item, false).length).toBeLessThan(2000);
    expect(panelOn(inbox, item.request.id).screen()).toMatch(/\(fix\/login\).*Prompt: Use/s);
    expect(JSON.stringify(first.branch)).not.toMatch(/login|works/);
    for (const name of readdirSync(box.folder))
      expect(readFileSync(join(box.folder, name), "utf8")).not.toContain("tok-");
  });

  test("finds the branch of a worktree from a folder in it, and a commit without one", () => {
    const { agentDir } = machine();
    for (const folder of ["tree/src", "real"]) mkdirSync(join(agentDir, folder), { recursive: true });
    writeFileSync(join(agentDir, "tree/.git"), "gitdir: ../real\n");
    writeFileSync(join(agentDir, "real/HEAD"), "ref: refs/heads/next\n");
    expect(gitBranch(join(agentDir, "tree/src"))).toBe("next");
    writeFileSync(join(agentDir, "real/HEAD"), `${"a1".repeat(20)}\n`);
    expect(gitBranch(join(agentDir, "tree"))).toBe("a1a1a1a");
  });

  test("tells askers apart by path, then by task, then by session", () => {
    const box = machine();
    const askers = [
      ["/work/acme/api", "pi"],
      ["/work/globex/api", "pi"],
      ["/work/shop", "subagent", "Review the login"],
      ["/work/shop", "subagent", "Write the tests"],
      ["/work/blog", "pi", "go"],
      ["/work/blog", "pi", "go"],
    ];
    for (const [n, [cwd, agent, prompt]] of askers.entries())
      box.session({ session: `s${n}`, cwd, agent }).asker.ask({ ...formOf({ question: `${n}?` }), reason: { prompt } });
    const inbox = box.viewer();
    const items = inbox.open().toSorted((a, b) => summaryOf(a.request).localeCompare(summaryOf(b.request)));
    const labels = items.map(({ request }) => inbox.labelOf(request.id));
    expect(labels.slice(0, 4)).toEqual([
      "acme/api · pi",
      "globex/api · pi",
      "shop · subagent “Review the login”",
      "shop · subagent “Write the tests”",
    ]);
    expect(new Set(labels).size).toBe(6);
  });
});

test("what follows an Ask back is the same conversation's next stop, and no other's", async () => {
  const { box, inbox, id, send } = await stopped(formOf(DATABASE), { who: { chat: "one" } });
  await send({}, { intent: "clarify", askBack: "why?" });
  await stopped(replyForm("Another agent asks?"), { box, who: { chat: "two" } });
  await until(() => inbox.open().length === 1);
  expect(followUpOf(inbox, id)).toBeUndefined();
  await stopped(replyForm("Because of the load."), { box, who: { chat: "one" } });
  expect((await until(() => followUpOf(inbox, id))).request.context).toBe("Because of the load.");
});

test("text typed over a skip is queued as an answer, in the inbox as in its session", async () => {
  const box = machine();
  const { asker, store, publisher } = box.session();
  const request = asker.ask(formOf(DATABASE));
  await publisher.close();
  const inbox = box.viewer();
  const { id } = inbox.open()[0].request;
  const replacement = withAnswer(emptyDraft(request), 0, { state: "skipped", text: "MySQL" });
  await inbox.submit(id, { intent: "send", via: "phone", replacement });
  await store.submit(request.id, { intent: "send", via: "terminal", replacement });
  expect([inbox.get(id).outcome.status, store.get(request.id).outcome.status]).toEqual(["answered", "answered"]);
});

test.each([
  ["withdrawn", "Half a thought"],
  ["answered", undefined],
])("comments that were written here outlive a dialog that is %s in the client", async (status, note) => {
  const box = machine();
  const plan = formOf({ ...DATABASE, context: "Add Redis" });
  const { inbox, id, item, stop } = await stopped(plan, { box, who: { chat: "one" } });
  const comments = [{ from: 1, to: 1, text: "Why?" }];
  inbox.edit(id, { ...withAnswer(item.draft, 0, { note: "Half a thought" }), comments });
  await until(() => stop.draft().comments.length > 0);
  await stop.endInClient(status);
  const { request } = (await stopped(plan, { box, who: { chat: "one" } })).item;
  expect([request.lastRound.comments, request.before?.offered.answers[0].note]).toEqual([comments, note]);
});

test("a long chat keeps only the questions that its next one reads", async () => {
  const box = machine();
  for (let count = 0; count < 55; count++) {
    const options = { data: box.data, warn: box.warn, settings: { values: DEFAULTS } };
    const stop = openStop(formOf(DATABASE), { ...options, who: { agent: "cli", cwd: "/shop", chat: "one" } });
    await stop.endInClient("cancelled");
  }
  expect(readdirSync(join(box.data, "chats"))).toHaveLength(50);
});

test("at 80x24 an ordinary question from elsewhere shows its reason, each description on its own line, and one line of keys", () => {
  const box = machine();
  const options = ["PostgreSQL", "SQLite", "Redis", "MySQL"].map((label) => ({ label, description: `Use ${label}` }));
  const told = { data: box.data, cwd: box.data, prompt: "Keep orders", said: "They need a store." };
  box.session().asker.ask(withReason(formOf({ question: "Which database?", options }), told));
  const inbox = box.viewer();
  const panel = panelOn(inbox, inbox.open()[0].request.id);
  const screen = panel.screen();
  expect(screen).toMatch(/Prompt: Keep orders\n │ They need a store/);
  for (const { label } of options) expect(screen).toContain(`${label}\n      Use ${label}\n`);
  expect(screen).toMatch(/\n enter send .*\n── Sends: PostgreSQL/);
  expect(panel.type("Files").screen()).toMatch(/\n enter send .* newline .*\n── Sends: “Files”/);
});

test("a description that can take no comment has no line to put one on", () => {
  const lines = (form) => contextBlocks(form).filter(({ from }) => from > 0);
  expect(lines(approvalForm({ tool: "Bash", command: "ls", description: "List" }))).toEqual([]);
  expect(lines(replyForm("Shall I list them?"))).toHaveLength(1);
});

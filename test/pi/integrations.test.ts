// Ovis, Herdr and Lune Dock are stand-ins, written from their protocols.
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, prompted, putAway, sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";

/** Loaded after this package, which is the order that loses early events. */
const beside = (name) => ({ packages: [ROOT, `${ROOT}/test/support/stand-ins/${name}.ts`] });
const card = (box) => until(() => JSON.parse(box.read("card.json") ?? "null"));

test("a remote card answers: an invalid answer leaves the panel open, and a valid one closes it", async () => {
  const call = { context: "long ".repeat(9000), questions: [{ ...DATABASE, required: true }, NAME] };
  const { box, terminal } = await prompted({ script: [{ ask: [call, { question: "Second?" }] }], ...beside("ovis") });
  const [database, name] = (await card(box)).questions;
  await terminal.panel("MySQL");
  box.write("response.json", { kind: "answer", mode: "submit", answers: {} });
  await expect.poll(() => box.log("replies.jsonl")).toMatchObject([{ ok: false, error: "invalid_answer" }]);
  expect(terminal.screen()).toContain("MySQL");
  const answers = { [database.id]: { values: [database.options[1].value] }, [name.id]: { customText: "ledger" } };
  box.write("response.json", { kind: "answer", mode: "submit", answers });
  await terminal.panel(/^ Second\?$/m);
  await expect.poll(async () => (await card(box)).questions[0].prompt).toBe("Second?");
  box.write("response.json", { kind: "cancel" });
  expect(await box.results(2)).toMatchObject([
    { answers: [{ selected: ["SQLite"] }, { text: "ledger" }] },
    { status: "cancelled" },
  ]);
});

test("a call that a crash left open gets its card again", async () => {
  const { box, terminal } = await prompted({ script: [ask(DATABASE)], ...beside("ovis") });
  const { toolCallId } = await card(box);
  await terminal.kill("SIGKILL");
  box.write("card.json", "null");
  await box.terminal({ args: ["-c"] });
  expect(await card(box)).toMatchObject({ toolCallId, source: "ask:resume" });
  box.write("response.json", { kind: "answer", answers: { q1: { values: ["o3"] } } });
  expect((await box.results(2)).at(-1).answers[0].selected).toEqual(["MySQL"]);
});

test("Herdr hears exact pairs, and nothing while the agent can still work", async () => {
  const { box, terminal } = await prompted({ script: [askLater(DATABASE), { runUntil: "done" }], ...beside("herdr") });
  const heard = () => box.log("herdr.jsonl");
  const [on, off] = [{ active: true, label: "Which database?" }, { active: false }];
  await terminal.panel("sleep 0.05");
  expect(heard()).toEqual([]);
  box.write("done");
  await terminal.sees("Reply 3.");
  await putAway(terminal);
  expect(heard()).toEqual([on]);
  await terminal.say("/reload");
  await terminal.panel("MySQL");
  expect(heard()).toEqual([on, off, on]);
  terminal.press("Enter");
  await terminal.sees("Reply 4.");
  expect(heard()).toEqual([on, off, on, off]);
});

test.each([true, false])(
  "Pi's status is blocked until the answer, and with notify: %s the bell follows",
  async (notify) => {
    const box = sandbox({ script: [ask(DATABASE)], ask: { notify }, env: { PI_PROGRAM_STATUS: "1" } });
    const terminal = await box.terminal();
    terminal.tmux("pipe-pane", `cat >> ${box.write("output")}`);
    const state = () => [...box.read("output").matchAll(/\]7501;state=(\w+)/g)].at(-1)?.[1];
    await terminal.say("go");
    await terminal.panel("MySQL");
    await putAway(terminal);
    await expect.poll(() => box.read("output")).toContain("waiting");
    expect(state()).toBe("blocked");
    expect(box.read("output").split("\x07\x1bPtmux;")).toHaveLength(notify ? 2 : 1);
    terminal.press("M-a");
    await terminal.panel("MySQL");
    terminal.press("Enter");
    await expect.poll(state).toBe("done");
  },
);

test("Lune Dock gets three cells in place of our line, which comes back when the dock goes", async () => {
  const { terminal } = await prompted({ script: [ask(DATABASE)], ...beside("lune") });
  await terminal.panel("MySQL");
  terminal.press("Escape");
  await terminal.loses("esc later");
  await terminal.sees(/base: ● Ask · agent waiting\ndetail: .* 1 open\nfull: .* Database/);
  expect(terminal.screen()).not.toContain("1 question waiting");
  await terminal.say("/lune-activate");
  await terminal.sees("MySQL");
  terminal.press("Escape");
  await terminal.loses("MySQL");
  await terminal.say("/lune-detach");
  await terminal.sees("1 question waiting");
});

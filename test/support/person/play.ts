// Plays a person's moves on a real store, and holds each result against the screen from which it was sent.
// SEQUENCES sets how many sequences a property tries, and SEED which.
import { expect, onTestFinished, vi } from "vitest";
import { memoryStore } from "../store.ts";
import { atPanel } from "./at-panel.ts";
import { expectAsFocused, expectAsShown } from "./compare.ts";

export function runs(usual) {
  return { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.SEQUENCES ?? usual) };
}

/** A model that asks, on a clock that only a pause moves. */
export function playground() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const world = memoryStore();
  const { store } = world;
  let calls = 0;
  const asked = new Set();
  function ask(call) {
    asked.add(call);
    return world.ask(call, { callId: `call-${++calls}`, onEnd() {} });
  }
  return {
    ...world,
    ask,
    /** How many requests each surface has sent. */
    sent: { page: 0, panel: 0 },
    async act(person, move) {
      if (move.pause) vi.advanceTimersByTime(move.pause);
      await person.do(move);
    },
    /** Leaves nothing that the next call could take over. */
    clear() {
      // After an Ask back, entries return to the next asking of the same question, so that asking is made here.
      for (const call of [...asked]) store.submit(ask(call), { intent: "cancel", via: "test" });
      asked.clear();
      for (const { request } of store.open()) store.submit(request.id, { intent: "cancel", via: "test" });
    },
  };
}

/** Without `openPage`, the person stays in the panel. */
export async function play(world, call, planned, { openPage = undefined, startsOnPage = false } = {}) {
  let [id, panel, page, isOnPage] = [undefined, undefined, undefined, startsOnPage];

  let network = "online";

  async function show(asked) {
    network = "online";
    id = world.ask(asked);
    panel = atPanel(world.store, id);
    page = await openPage?.(id);
  }

  async function catchUp() {
    network = "online";
    await page?.catchUp();
  }

  async function changeNetwork() {
    if (network === "returning") return catchUp();
    if (network === "online") await catchUp();
    await (network === "online" ? page?.goOffline() : page?.returnWithInput());
    network = network === "online" ? "offline" : "returning";
  }

  /** Resolves to whether the request has ended for good. */
  async function step(move, next = call) {
    const person = isOnPage ? page : panel;
    // Only a single key or click comes before the page has heard what it missed.
    if (isOnPage && network === "returning" && move.type) await catchUp();
    const shown = await person.read();
    await world.act(person, move);
    if (isOnPage && (network === "returning" || move.reload)) await catchUp();
    const { status, answers } = world.result(id) ?? {};
    if (status === "clarify") await show(next);
    if (status !== "answered" && status !== "skipped") return status === "cancelled";
    // In the page, a space presses the Submit button when that has the focus.
    const maySend = move.send || move.key === "enter" || (isOnPage && /^space| /.test(move.key ?? move.type));
    expect(maySend, "a move that may send").toBeTruthy();
    const tookFocus = isOnPage && move.key === "enter" && answers.length === 1;
    for (const [q, answer] of answers.entries()) (tookFocus ? expectAsFocused : expectAsShown)(answer, shown[q]);
    world.sent[isOnPage ? "page" : "panel"]++;
    return true;
  }

  async function askAgain(how) {
    const reworded = call.questions.map((each) => ({ ...each, question: `Now, ${each.question}` }));
    await step({ key: "askBack" });
    await step({ type: "why" });
    return step({ key: "enter" }, how === "same" ? call : { questions: reworded });
  }

  /** A refusal takes the person to what is missing, and Enter there answers it. */
  async function finish() {
    if (network === "offline") await changeNetwork();
    for (let tries = 0; tries < 10; tries++) {
      const way = (isOnPage ? page : panel).toEnd();
      const move = way ? (tries < 3 ? way : { key: "enter" }) : tries % 2 ? { key: "enter" } : { send: "button" };
      if (await step(move)) return;
    }
  }

  try {
    await show(call);
    for (const move of planned) {
      if (move.changeNetwork) await changeNetwork();
      else if (move.switchSurface) {
        if (network === "online") await catchUp();
        isOnPage = page !== undefined && !isOnPage;
      } else if (await (move.askAgain ? askAgain(move.askAgain) : step(move))) return;
    }
    await finish();
  } finally {
    world.clear();
  }
}

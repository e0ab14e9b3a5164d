// A person does random things in the real panel and in real Chromium.
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { receiptOf } from "../../src/core/receipt.ts";
import { stage } from "../support/browser.ts";
import { atDialogs } from "../support/person/at-dialogs.ts";
import { atPage } from "../support/person/at-page.ts";
import { atPanel } from "../support/person/at-panel.ts";
import { anyMove, apart, calls, choice, commonMove, sequences } from "../support/person/moves.ts";
import { play, playground, runs } from "../support/person/play.ts";
import { useBrowser } from "./rig.ts";

// Shrinking a failure would take hundreds of page loads.
const RUNS = { ...runs(20), endOnFailure: true };
const timeout = 120_000 + RUNS.numRuns * 10_000;
const running = useBrowser();

async function withPage() {
  const world = playground();
  const window = stage({}, { store: world.store });
  const person = await atPage(running.context);
  onTestFinished(async () => {
    await person.page.close();
    window.stop();
    expect(person.errors).toEqual([]);
  });
  async function openPage(id) {
    await person.open(await window.open(id));
    return person;
  }
  /** Where the moves leave a new request: its result, or else its draft. */
  async function ending(call, planned, start) {
    const id = world.ask(call);
    const mover = await start(id);
    for (const move of planned) if (!world.result(id)) await world.act(mover, move);
    if (!world.result(id)) await mover.catchUp();
    const { request, draft } = world.store.get(id);
    const result = world.result(id);
    mover.stop?.();
    world.clear();
    return { request, draft, result };
  }
  return { world, openPage, ending, openPanel: (id) => atPanel(world.store, id) };
}

test("what is sent is what the screen showed, through reloads and changes of surface", { timeout }, async () => {
  const { world, openPage } = await withPage();
  await fc.assert(
    fc.asyncProperty(calls(), sequences(anyMove), fc.boolean(), (call, planned, startsOnPage) =>
      play(world, call, planned, { openPage, startsOnPage }),
    ),
    RUNS,
  );
  expect(Math.min(world.sent.page, world.sent.panel)).toBeGreaterThan(RUNS.numRuns / 6);
});

test("what is sent is what the screen showed, when the page goes offline and returns", { timeout }, async () => {
  const { world, openPage } = await withPage();
  await fc.assert(
    fc.asyncProperty(calls(), apart, fc.boolean(), (call, planned, startsOnPage) =>
      play(world, call, planned, { openPage, startsOnPage }),
    ),
    RUNS,
  );
  expect(Math.min(world.sent.page, world.sent.panel)).toBeGreaterThan(RUNS.numRuns / 6);
});

test("the same keys end the same in the panel and the page", { timeout }, async () => {
  const { openPage, openPanel, ending } = await withPage();
  await fc.assert(
    fc.asyncProperty(calls(), sequences(commonMove), async (call, moves) => {
      // Enter ends a note in the panel, and breaks its line in the page. Esc ends it in both.
      const planned = moves.flatMap((move) => (move.key === "note" ? [move, { type: "hm" }, { key: "escape" }] : move));
      const [page, panel] = [await ending(call, planned, openPage), await ending(call, planned, openPanel)];
      expect(page.result ?? page.draft).toEqual(panel.result ?? panel.draft);
    }),
    RUNS,
  );
});

test("the same choices give the same answer in the panel, the page and the dialogs", { timeout }, async () => {
  const { world, openPage, openPanel, ending } = await withPage();
  await fc.assert(
    fc.asyncProperty(calls([2]), sequences(choice, 6), async (call, planned) => {
      const answers = [];
      for (const start of [openPanel, openPage, (id) => atDialogs(world.store, id)]) {
        const { request, draft } = await ending(call, planned, start);
        answers.push(receiptOf(request, draft).entries[0]);
      }
      expect(answers).toEqual([answers[0], answers[0], answers[0]]);
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 2) },
  );
});

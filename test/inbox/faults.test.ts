// Askers and viewers as real processes, which are killed or meet a full disk at any step.
// FAULT_ORDERS sets how many orders are tried, and FAULT_SEED which.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Folder } from "../../src/inbox/folder.ts";
import { sweep } from "../../src/inbox/sweep.ts";
import { BIN, machine, until } from "../support/inbox.ts";

const ORDERS = Number(process.env.FAULT_ORDERS ?? 30);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const CRASH = join(import.meta.dirname, "../support/crash.cjs");
/** A little more than the steps of an undisturbed run. */
const STEPS = { asker: 30, viewer: 5 };

const fault = (steps) =>
  fc.option(
    fc.tuple(fc.constantFrom("kill", "kill", "tear", "full"), fc.noBias(fc.nat(steps))).map((each) => each.join(" ")),
    { freq: 3, nil: undefined },
  );
const round = fc.record({
  asker: fault(STEPS.asker),
  viewers: fc.array(fault(STEPS.viewer), { minLength: 1, maxLength: 2 }),
  /** What else happens to the asker: before the viewers start, or while they run. */
  meanwhile: fc.constantFrom("nothing", "nothing", "killed before", "killed during", "a second starts"),
});

class World {
  box = machine();
  askers = [];
  viewers = [];

  start(args, plan) {
    const program = plan ? [process.execPath, "--require", CRASH, BIN] : undefined;
    const run = { ...this.box.start(args, { program, env: { FAULT: plan } }), plan };
    run.ended = run.ended.then((result) => Object.assign(run, result, { isOver: true }));
    return run;
  }

  /** The ids of the entries, each with its owner's process id. */
  entries() {
    return this.box.files(".open").flatMap((name) => {
      try {
        const { owner } = JSON.parse(readFileSync(join(this.box.folder, name), "utf8"));
        const isAnswered = existsSync(join(this.box.folder, name.replace(".open", ".reply")));
        return [{ id: name.split(/[-.]/)[1], pid: Number.parseInt(owner, 10), isAnswered }];
      } catch (error) {
        if (error.code === "ENOENT") return [];
        throw error;
      }
    });
  }

  journals() {
    const folder = join(this.box.data, "journals");
    return existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
  }

  live = () => this.askers.filter(({ isOver }) => !isOver);

  /** Resolves when every asker has ended, or waits with an unanswered entry. */
  async rest() {
    const waits = ({ child }) => this.entries().some(({ pid, isAnswered }) => pid === child.pid && !isAnswered);
    await until(() => this.live().every(waits));
  }

  ask(plan) {
    this.askers.push(this.start(["ask", "Which?", "--key", "job"], plan));
  }

  answer(id, plan) {
    const text = `answer ${this.viewers.length}.`;
    const viewer = Object.assign(this.start(["answer", id, text], plan), { id, text });
    this.viewers.push(viewer);
    return viewer.ended;
  }

  /** A kill on a full disk may lose what could not be saved, as the asker has warned, so that is not tried. */
  async kill() {
    const doomed = this.live().filter(({ plan }) => !plan?.startsWith("full"));
    for (const { child } of doomed) child.kill("SIGKILL");
    await Promise.all(doomed.map(({ ended }) => ended));
  }

  async play({ asker, viewers, meanwhile }) {
    if (this.live().length === 0) this.ask(asker);
    await this.rest();
    if (meanwhile === "killed before") await this.kill();
    const [entry] = this.entries();
    const answering = entry ? viewers.map((plan) => this.answer(entry.id, plan)) : [];
    if (meanwhile === "a second starts") this.ask(asker);
    if (meanwhile === "killed during") {
      let isOver = false;
      Promise.all(answering).then(() => (isOver = true));
      await until(() => isOver || this.box.files(".reply").length > 0);
      await this.kill();
    }
    await Promise.all(answering);
    await this.rest();
  }

  /** Without further faults, resumes and answers until nothing is left. */
  async finish() {
    for (let turn = 0; this.live().length + this.journals().length > 0; turn++) {
      expect(turn, "turns to finish").toBeLessThan(20);
      if (this.live().length === 0) this.ask();
      await this.rest();
      const owned = this.entries().filter(({ pid }) => this.live().some(({ child }) => child.pid === pid));
      await Promise.all(owned.map(({ id }) => this.answer(id)));
      await this.rest();
    }
  }

  check() {
    const runs = [...this.askers, ...this.viewers];
    const log = runs.map(({ plan, id, text, code, stdout, stderr }) => ({ plan, id, text, code, stdout, stderr }));
    const story = JSON.stringify(log, null, 1);
    const printers = ({ text }) => this.askers.filter(({ stdout }) => stdout.includes(text));
    for (const viewer of this.viewers) {
      const heard = printers(viewer);
      // An answer that is queued may be changed by a later one.
      const isChanged =
        viewer.stdout?.startsWith("Queued") &&
        this.viewers.some((each) => each.id === viewer.id && printers(each).length > 0);
      if (viewer.code === 0 && !isChanged) expect(heard.length, `lost: ${viewer.text} ${story}`).toBeGreaterThan(0);
      if (viewer.code === 1) expect(heard.length, `refused, yet sent: ${viewer.text} ${story}`).toBe(0);
      // A run that could not record its printing has not ended well, and leaves the result for the next.
      const delivered = heard.filter(({ code }) => code === 0);
      expect(delivered.length, `delivered twice: ${viewer.text} ${story}`).toBeLessThanOrEqual(1);
    }
    for (const rivals of Map.groupBy(this.viewers, ({ id }) => id).values())
      expect(rivals.filter((viewer) => printers(viewer).length > 0).length, `two won: ${story}`).toBeLessThanOrEqual(1);
    expect(this.box.viewer().open(), `stale: ${story}`).toEqual([]);
    sweep(new Folder(this.box.data, expect.fail), undefined, Date.now() + 3_600_000);
    expect(this.box.files(), `left behind: ${story}`).toEqual([]);
  }
}

test(`${ORDERS} orders of faults lose no answer and deliver none twice`, { timeout: ORDERS * 20_000 }, async () => {
  const seen = { killedAskers: 0, killedViewers: 0, fullDisks: 0, sent: 0, queued: 0, refused: 0 };
  const property = fc.asyncProperty(fc.array(round, { minLength: 1, maxLength: 2 }), async (rounds) => {
    const world = new World();
    for (const each of rounds) await world.play(each);
    await world.finish();
    world.check();
    await world.box.dispose();
    for (const { code } of world.askers) seen.killedAskers += Number(code === null);
    for (const { stderr } of [...world.askers, ...world.viewers]) seen.fullDisks += Number(stderr.includes("ENOSPC"));
    for (const { code, stdout } of world.viewers)
      seen[code === null ? "killedViewers" : code ? "refused" : stdout.startsWith("Sent") ? "sent" : "queued"]++;
  });
  await fc.assert(property, { seed: SEED, numRuns: ORDERS, endOnFailure: true });
  if (process.env.FAULT_ORDERS) console.log(seen);
  expect(Object.keys(seen).filter((name) => seen[name] === 0)).toEqual([]);
});

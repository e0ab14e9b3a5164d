// Several sessions ask alike, are stopped, die, resume and fork, while a person answers, changes and takes back.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { readBranch } from "../../src/hosts/pi/branch/read.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { replay } from "../../src/store/replay.ts";
import { isUnfinished } from "../../src/store/requests.ts";
import { machine } from "../support/inbox.ts";
import { PiSession } from "../support/pi-session.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

const CALLS = [{}, { context: "rm a" }, { context: "rm A" }].map((more) => ({ question: "Proceed?", ...more }));

class World {
  ids = { next: 0 };
  /** Every answer, by its text: for whom it was, and whether it `must`, `may` or must `never` arrive. */
  given = new Map();
  /** The context of every call, by its id. */
  asked = new Map();
  seen;

  /** With a `box`, the sessions are in its inbox, and the person answers there too. */
  constructor(seen, box) {
    Object.assign(this, { seen, box });
    this.sessions = [0, 1].map((slot) => this.open(slot, `s${slot}`, []));
  }

  open(slot, name, branch, parent) {
    const session = Object.assign(new PiSession(branch, this.ids, parent), { slot, name });
    if (!this.box) return session;
    const { data, agentDir, warn } = this.box;
    const who = { session: name, agent: "pi", cwd: "/shop", file: join(agentDir, "session") };
    writeFileSync(who.file, "");
    session.asker.publish({ data, who, settings: { values: DEFAULTS }, warn });
    return session;
  }

  mark(session, need, isOne = () => true) {
    for (const each of this.given.values())
      if (each.slot === session.slot && each.need !== "never" && isOne(each)) each.need = need;
  }

  /** A request that is open or queued, and the place where the person finds it. */
  find(session, n, isElsewhere) {
    const items = session.store.all().filter(isUnfinished);
    const own = items[n % items.length];
    if (!own || (session.isOver && !this.box)) return {};
    const { id } = own.request;
    if (!this.box || !(isElsewhere || session.isOver)) return { id, item: own, place: session.store };
    const place = new Inbox(this.box);
    const item = place.named(id).find((each) => place.askerOf(each.request.id).session === session.name);
    expect(item, "what is open or queued is in the inbox").toBeDefined();
    return { id, item, place };
  }

  async ask(session, { n, flag: wait }) {
    if (session.isOver) return;
    // A second call that waits for the same request would get the same outcome, which is no second delivery.
    if (session.calls.some(({ args }) => args.context === CALLS[n].context)) return;
    await session.call({ ...CALLS[n], wait });
    this.asked.set(session.calls.at(-1).toolCallId, CALLS[n].context);
  }

  async answer(session, { n, flag }) {
    const { id, item, place } = this.find(session, n, flag);
    if (!item) return;
    const text = `answer ${this.given.size}`;
    const replacement = withAnswer(emptyDraft(item.request), 0, { text });
    const { state } = await place.submit(item.request.id, { intent: "send", via: "test", replacement, changes: true });
    const isAtRisk = session.disk.isFull && !session.isOver;
    if (state === "refused") expect(isAtRisk).toBe(true);
    else this.mark(session, isAtRisk ? "may" : "never", (each) => each.id === id);
    const need = state === "refused" ? "never" : isAtRisk ? "may" : "must";
    this.given.set(text, { slot: session.slot, id, context: item.request.context, need });
    this.seen[state]++;
    if (state !== "sent" || n === 0 || isAtRisk) return;
    await session.goOn();
    if (!session.isBlocked)
      expect(JSON.stringify(session.heard()), "sent, so the model gets it").toContain(`"${text}"`);
  }

  async takeBack(session, { n, flag }) {
    const { id, item, place } = this.find(session, n, flag);
    if (!item?.queued) return;
    const refusal = await place.takeBack(item.request.id);
    expect(refusal === undefined).toBe(!session.disk.isFull || session.isOver);
    if (refusal) return;
    this.mark(session, "never", (each) => each.id === id);
    this.seen.takenBack++;
  }

  escape = (session) => session.isOver || session.escape();
  goOn = (session) => session.isOver || session.goOn();
  die = (session) => session.die();

  fill(session, { flag }) {
    if (session.isOver) return;
    session.disk.isFull = flag;
    session.tick();
  }

  resume({ isOver, slot, name, branch }) {
    if (isOver) this.sessions[slot] = this.open(slot, name, branch);
  }

  /** The fork leaves out the last `n` entries, and with them perhaps an answer. */
  async fork(session, { n }) {
    if (session.isOver || session.disk.isFull) return;
    await session.escape();
    await session.die({ moved: true });
    const branch = session.branch.slice(0, Math.max(0, session.branch.length - n));
    // After a failed write, a call's entry follows its result. A cut between the two takes the result too.
    const isAlone = ({ message }) =>
      message?.toolCallId && !branch.some(({ data }) => data?.callId === message.toolCallId);
    while (branch.some(isAlone)) branch.pop();
    if (n > 0) this.mark(session, "may");
    this.sessions[session.slot] = this.open(session.slot, `f${++this.ids.next}`, branch, readBranch(session.branch));
  }

  async finish() {
    for (const session of this.sessions) this.resume(session);
    for (const session of this.sessions) {
      this.fill(session, { flag: false });
      await session.escape();
      await session.prompt();
      await session.goOn();
      const heard = session.heard().filter(({ answers }) => answers);
      for (const { id, answers } of heard) {
        const { slot, id: givenFor, need } = this.given.get(answers[0].text);
        // A call's own entry may have been lost with the disk.
        expect([slot, givenFor, need === "never"], answers[0].text).toEqual([session.slot, id ?? givenFor, false]);
      }
      for (const { toolCallId, details } of session.branch.map(({ message }) => message ?? {})) {
        const given = this.given.get(details?.answers?.[0].text);
        if (given) expect(given.context, "the person read what this call asked").toBe(this.asked.get(toolCallId));
      }
      const texts = heard.map(({ answers }) => answers[0].text);
      expect(texts, "none twice").toEqual([...new Set(texts)]);
      for (const [text, { slot, need }] of this.given)
        if (slot === session.slot && need === "must") expect(texts, "none lost").toContain(text);
      expect(replay(readBranch(session.branch)).damaged).toBe(0);
      this.seen.heard += heard.length;
      await session.die();
    }
  }
}

const STEPS = "ask ask ask answer answer answer takeBack escape goOn die resume resume fork".split(" ");

test.each([
  ["in the session, on a disk that fills", false, 600],
  ["in the session and in the inbox", true, 40],
])(
  "answered %s: none reaches another asking, none is lost, and sent is never early",
  async (_where, hasInbox, runs) => {
    const step = fc.record({
      does: fc.constantFrom(...STEPS, ...(hasInbox ? [] : ["fill"])),
      slot: fc.nat(1),
      n: fc.nat(2),
      flag: fc.boolean(),
    });
    const seen = { sent: 0, queued: 0, refused: Number(hasInbox), takenBack: 0, heard: 0 };
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 70, size: "max" }), async (steps) => {
        const box = hasInbox ? machine() : undefined;
        const world = new World(seen, box);
        for (const each of steps) await world[each.does](world.sessions[each.slot], each);
        await world.finish();
        await box?.dispose();
      }),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? runs) },
    );
    expect(Object.keys(seen).filter((name) => seen[name] === 0)).toEqual([]);
  },
);

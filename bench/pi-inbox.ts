// The inbox in real Pi: how soon /inbox opens, and what a long run of requests leaves behind.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openFileSession } from "../src/asking/file-session.ts";
import { emptyDraft, withAnswer } from "../src/core/draft.ts";
import { DEFAULTS } from "../src/core/settings.ts";
import { Inbox } from "../src/inbox/inbox.ts";
import { dataDir } from "../src/system/paths.ts";
import { Sandbox, until } from "../test/support/sandbox.ts";
import { formOf } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";

const SESSIONS = 100;
const CALLS_A_TURN = 20;
/** Beyond the newest 50, the inbox keeps an ending for ten seconds. */
const ENDINGS_KEPT_MS = 11_000;

const call = (number) => ({
  question: `Which database should service ${number} use?`,
  options: ["PostgreSQL", "SQLite"],
});

async function withPi(options, prepare, task) {
  const box = new Sandbox({ ...options, extensions: [join(import.meta.dirname, "pi-inbox-probe.ts")] });
  try {
    await prepare(box);
    return await task(box, await box.terminal({ command: [process.execPath, "--expose-gc", ...box.pi] }));
  } finally {
    box.dispose();
  }
}

async function fill(box, count) {
  for (let index = 0; index < SESSIONS; index++) {
    const key = `project-${index}`;
    const options = { data: dataDir(box.agentDir), settings: { values: DEFAULTS }, warn: console.error };
    const { asker, close } = openFileSession({
      ...options,
      names: [key],
      who: { agent: "script", cwd: `/home/me/${key}` },
    });
    for (let number = 0; number < count / SESSIONS; number++) asker.ask(formOf(call(number)));
    await close();
  }
}

/** The first opening, and the median of nine. */
function openingTimes(count) {
  return withPi(
    {},
    (box) => fill(box, count),
    async (box, terminal) => {
      const times = await repeat(9, async (run) => {
        await terminal.sees(`${count} waiting elsewhere`);
        await terminal.say("/inbox");
        await terminal.sees(`1 of ${count}`);
        terminal.press("Escape");
        await terminal.loses(`1 of ${count}`);
        return box.log("opened.jsonl")[run];
      });
      return { first: times[0], usual: median(times) };
    },
  );
}

async function openingFigures() {
  const [small, large] = [await openingTimes(1000), await openingTimes(10_000)];
  return [
    {
      what: "`/inbox` opens, with 1,000 requests from 100 sessions: median; the first time",
      value: `${ms(small.usual)}; ${ms(small.first)}`,
      target: "under 100 ms",
      met: small.usual < 100,
    },
    {
      what: "With 10,000",
      value: `${ms(large.usual)} (${(large.usual / small.usual).toFixed(1)} times); ${ms(large.first)}`,
      target: "10 times",
      met: large.usual <= 10 * small.usual,
    },
  ];
}

/** The model's turns for `count` requests, and then its last word. */
function turns(count, name) {
  const turn = (_, index) => ({ ask: Array.from({ length: CALLS_A_TURN }, (_, each) => call(`${index}-${each}`)) });
  return [...Array.from({ length: count / CALLS_A_TURN }, turn), { text: `Done with ${name}.` }];
}

/** Answers whatever is asked, through the inbox. */
function answerAll(box) {
  const inbox = new Inbox({ data: dataDir(box.agentDir), warn: console.error });
  const sent = { count: 0 };
  inbox.watch();
  inbox.subscribe(async ({ type, id }) => {
    if (type !== "asked") return;
    const replacement = withAnswer(emptyDraft(inbox.get(id).request), 0, { picks: [0], state: "confirmed" });
    if ((await inbox.submit(id, { intent: "send", via: "bench", replacement })).state !== "refused") sent.count++;
  });
  box.stops.push(() => inbox.close());
  return sent;
}

async function levelFigures(box, terminal) {
  const sent = answerAll(box);
  const probe = async () => {
    const before = box.log("heap.jsonl").length;
    await terminal.say("/heap");
    const heap = await until(() => box.log("heap.jsonl")[before]);
    const files = readdirSync(join(dataDir(box.agentDir), "inbox")).length;
    return { heap, files, descriptors: readdirSync(`/proc/${terminal.pid}/fd`).length };
  };
  // Pi keeps a session's whole transcript, so what is level shows once the session has been replaced.
  const run = async (name, total) => {
    await terminal.say("go");
    while (sent.count < total) {
      const seen = sent.count;
      await until(() => sent.count > seen, terminal.screen);
    }
    await terminal.sees(`Done with ${name}.`);
    const during = await probe();
    await sleep(ENDINGS_KEPT_MS);
    await terminal.say("/new");
    await terminal.sees("New session");
    return { during, after: await probe() };
  };
  const [{ after: before }, { during, after }] = [await run("the first", 200), await run("the rest", 1200)];
  const megabytes = ({ heap }) => `${(heap / 2 ** 20).toFixed(1)} MB`;
  const sleeps = () =>
    Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(readFileSync(`/proc/${terminal.pid}/status`, "utf8"))[1]);
  const wakings = await repeat(4, async () => {
    const start = sleeps();
    await sleep(5000);
    return sleeps() - start;
  });
  return [
    {
      what: "Heap of one Pi: before 1,000 requests; after them; after `/new`",
      value: [before, during, after].map(megabytes).join("; "),
      target: "within 5% after `/new`",
      met: after.heap <= before.heap * 1.05,
    },
    {
      what: "Its descriptors, before and after",
      value: `${before.descriptors}; ${during.descriptors}`,
      target: "level",
      met: during.descriptors <= before.descriptors,
    },
    {
      what: "Files in the inbox, before and after",
      value: `${before.files}; ${after.files}`,
      target: "level",
      met: after.files <= before.files,
    },
    {
      what: "Wake-ups of that Pi when idle, in the quietest 5 s of 20",
      value: String(Math.min(...wakings)),
      target: "none",
      met: Math.min(...wakings) === 0,
    },
  ];
}

export async function piInboxFigures() {
  const script = [...turns(200, "the first"), ...turns(1000, "the rest")];
  const options = { script, settings: { compaction: { enabled: false } } };
  return [...(await openingFigures()), ...(await withPi(options, () => {}, levelFigures))];
}

// The inbox between processes. The viewer is this process; the asker is inbox-asker.ts.
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyDraft, withAnswer } from "../src/core/draft.ts";
import { Inbox } from "../src/inbox/inbox.ts";
import { dataDir } from "../src/system/paths.ts";
import { BIN } from "../test/support/sandbox.ts";
import { median, ms, percentile, repeat, timed } from "./figure.ts";

/** One clock for all processes. */
const now = () => Number(process.hrtime.bigint()) / 1e6;

/** Runs `task` with an agent directory and an asking process, which `order` calls by the names in inbox-asker.ts. */
export async function withAsker(task) {
  const agentDir = mkdtempSync(join(tmpdir(), "ask-inbox-"));
  const data = dataDir(agentDir);
  const child = fork(join(import.meta.dirname, "inbox-asker.ts"), [data], { execArgv: ["--expose-gc"] });
  async function order(...words) {
    child.send(words);
    return (await once(child, "message"))[0];
  }
  try {
    return await task({ agentDir, data, order, pid: child.pid });
  } finally {
    child.kill("SIGKILL");
    await once(child, "exit");
    rmSync(agentDir, { recursive: true });
  }
}

/** For many requests: the times from asked to visible, and those from answered to the call's return. */
export async function roundTimes(inbox, order) {
  const runs = await repeat(101, async (run) => {
    const seen = Promise.withResolvers();
    const stop = inbox.subscribe(({ type, id }) => type === "asked" && seen.resolve({ id, at: now() }));
    const call = order("askAndWait", run);
    const { id, at } = await seen.promise;
    stop();
    const replacement = withAnswer(emptyDraft(inbox.get(id).request), 0, { picks: [0], state: "confirmed" });
    const answeredAt = now();
    await inbox.submit(id, { intent: "send", via: "bench", replacement });
    const { askedAt, returnedAt } = await call;
    return [at - askedAt, returnedAt - answeredAt];
  });
  return [0, 1].map((index) => runs.map((run) => run[index]));
}

async function latencyFigures({ data, order }) {
  const inbox = new Inbox({ data, warn: console.error });
  inbox.watch();
  const rounds = await roundTimes(inbox, order);
  inbox.close();
  return ["Asked to visible in another process", "Answered there to the call's return"].map((what, index) => {
    const times = rounds[index];
    const value = `${ms(median(times))}; ${ms(percentile(times, 0.95))}`;
    return { what: `${what}: median; 95th percentile`, value, target: "under 100 ms", met: median(times) < 100 };
  });
}

/** `list` and `node -e 0` in turns, with `count` requests open in 100 sessions. */
function listTimes(count) {
  return withAsker(async ({ agentDir, order }) => {
    await order("fill", count, 100);
    // A variable such as NODE_EXTRA_CA_CERTS would slow both starts, and flatter the ratio.
    const options = { env: { PI_CODING_AGENT_DIR: agentDir }, maxBuffer: 2 ** 28, encoding: "utf8" };
    const list = () => spawnSync(process.execPath, [BIN, "list"], options);
    const listed = list().stdout.split("\n").length - 1;
    if (listed !== count) throw new Error(`list printed ${listed} lines for ${count} requests.`);
    const runs = await repeat(15, () => [timed(list), timed(() => spawnSync(process.execPath, ["-e", "0"], options))]);
    return [0, 1].map((index) => median(runs.map((run) => run[index])));
  });
}

async function listFigures() {
  const [small, bare] = await listTimes(1000);
  const [large] = await listTimes(10_000);
  return [
    {
      what: "`list` with 1,000 open requests; `node -e 0`",
      value: `${ms(small)}; ${ms(bare)} (${(small / bare).toFixed(1)} times)`,
      target: "3 times",
      met: small <= 3 * bare,
    },
    {
      what: "`list` with 10,000",
      value: `${ms(large)} (${(large / small).toFixed(1)} times that of 1,000)`,
      target: "10 times",
      met: large <= 10 * small,
    },
  ];
}

/** Counts how often the main thread went back to sleep. Polling shows in every stretch, a garbage collection in a few. */
async function idleFigures({ order, pid }) {
  await order("fill", 10, 1);
  await order("watch");
  const sleeps = () =>
    Number(/^voluntary_ctxt_switches:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  const counts = await repeat(6, async () => {
    const before = sleeps();
    await sleep(10_000);
    return sleeps() - before;
  });
  const woken = Math.min(...counts);
  const what =
    "Wake-ups of a process that has 10 requests open and watches the inbox, in the quietest 10 s of a minute";
  return [{ what, value: String(woken), target: "none", met: woken === 0 }];
}

async function levelFigures({ data, order, pid }) {
  const descriptors = () => readdirSync(`/proc/${pid}/fd`).length;
  await order("churn", 1000, true);
  const before = descriptors();
  const [published, unpublished] = [await order("churn", 1000, true), await order("churn", 1000, false)];
  await sleep(41_000);
  const kilobytes = Math.round((published - unpublished) / 1000);
  const [files, more] = [readdirSync(join(data, "inbox")).length, descriptors() - before];
  return [
    {
      what: "Left by 1,000 more requests: files; descriptors; heap beyond the store's own",
      value: `${files}; ${more}; ${kilobytes} KB`,
      target: "50; 0; under 100 KB",
      met: files <= 50 && more <= 0 && kilobytes < 100,
    },
  ];
}

export async function inboxFigures() {
  const figures = [...(await withAsker(latencyFigures)), ...(await listFigures())];
  return figures.concat(...(await Promise.all([withAsker(idleFigures), withAsker(levelFigures)])));
}

// The record of decisions, at 10,000 in a project and at ten times that.
import { execFileSync } from "node:child_process";
import { DEFAULTS } from "../src/core/settings.ts";
import { recallFromRecord } from "../src/decisions/recall.ts";
import { dataDir } from "../src/system/paths.ts";
import { decision, fillRecord } from "../test/support/decisions.ts";
import { BIN, Sandbox } from "../test/support/sandbox.ts";
import { formOf, memoryStore } from "../test/support/store.ts";
import { median, ms, repeat, timed } from "./figure.ts";

const ROUNDS = 11;

async function costsAt(count) {
  const box = new Sandbox();
  const { cwd, env } = box;
  const data = dataDir(box.agentDir);
  const medianOf = async (task) => median(await repeat(ROUNDS, () => timed(task)));
  try {
    fillRecord(
      data,
      cwd,
      Array.from({ length: count }, (_, n) => decision(n, { pinned: n < 5 })),
    );
    const keeping = () => ({ data, who: { agent: "pi", cwd }, settings: { values: DEFAULTS } });
    const { asker, store, ask, change } = memoryStore([], undefined, { keeping });
    const call = { question: "Which cache?", options: ["Redis", "None"] };
    const id = ask(call);
    change(id, 0, { picks: [1] });
    await store.submit(id, { intent: "send", via: "bench" });
    const node = (...args) => execFileSync(process.execPath, args, { cwd, env, encoding: "utf8" });
    const search = () => node(BIN, "decisions", "ledger", "case-4242.");
    const lookUp = () => asker.keeper.withEarlier(formOf(call)).questions[0].earlier;
    if (!search().includes("region 4242,") || !lookUp()) throw new Error("The record did not give its decisions.");
    const pairs = await repeat(ROUNDS, () => [timed(search), timed(() => node("-e", "0"))]);
    return {
      search: median(pairs.map(([own]) => own)),
      floor: median(pairs.map(([, floor]) => floor)),
      lookUp: await medianOf(lookUp),
      pins: await medianOf(() => recallFromRecord(data, cwd)),
    };
  } finally {
    box.dispose();
  }
}

export async function decisionFigures() {
  const [some, many] = [await costsAt(10_000), await costsAt(100_000)];
  const growth = ["search", "lookUp", "pins"].map((key) => many[key] / some[key]);
  return [
    {
      what: "`decisions WORDS` among 10,000, against `node -e 0`",
      value: `${ms(some.search)}, ${(some.search / some.floor).toFixed(2)} times`,
      target: "3 times or less",
      met: some.search <= 3 * some.floor,
    },
    {
      what: "Looking up a question's earlier answer among 10,000",
      value: ms(some.lookUp),
      target: "20 ms or less",
      met: some.lookUp <= 20,
    },
    { what: "Reading the pins among 10,000, before a session's first request", value: ms(some.pins) },
    {
      what: "Those three among 100,000",
      value: `${growth.map((ratio) => ratio.toFixed(1)).join(", ")} times as long`,
      target: "10 times or less",
      met: Math.max(...growth) <= 10,
    },
  ];
}

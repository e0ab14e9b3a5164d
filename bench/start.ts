// What the package adds to Pi's start, and how soon the first question shows.
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLES } from "../src/core/samples.ts";
import { withInstalled } from "../test/support/install.ts";
import { PI, ROOT, Sandbox } from "../test/support/sandbox.ts";
import { median, ms, percentile, repeat } from "./figure.ts";
import { tools } from "./tools.ts";

const ROUNDS = 151;

/** Pi with one extension and nothing else, from start to exit. Its temp folder holds the compile caches. */
function alone(path) {
  const box = new Sandbox({ settings: { extensions: [] }, packages: [] });
  const extension = path ?? box.write("empty.ts", "export default function () {}\n");
  box.pi = ["--require", `${import.meta.dirname}/cpu.cjs`, PI, "-e", extension, "--mode", "rpc"];
  box.env.TMPDIR = `${box.dir}/tmp`;
  async function cpuTime({ isCold = false } = {}) {
    if (isCold) rmSync(box.env.TMPDIR, { recursive: true, force: true });
    box.write("tmp/keep");
    const { stderr } = await box.run();
    const [, time] = /^cpu: ([\d.]+)$/m.exec(stderr) ?? [];
    if (!time || /error|is off/i.test(stderr)) throw new Error(`Pi did not start cleanly: ${stderr}`);
    return Number(time);
  }
  return { box, cpuTime };
}

/** Each start is compared with the empty extension's in the same round, so that a change in load cancels out. */
async function cpuFigures(installed) {
  const all = [
    { name: "an empty extension" },
    { name: "pi-ask-anywhere, from its tarball", path: installed, isOurs: true },
    { name: "pi-ask-anywhere, from a checkout", path: ROOT, isOurs: true },
    ...tools().filter(({ path }) => path !== ROOT),
  ].map((tool) => ({ ...tool, ...alone(tool.path) }));
  const timeOf = (rounds, index) => ms(median(rounds.map((round) => round[index])));
  try {
    const cold = await repeat(5, () => repeat(all.length, (index) => all[index].cpuTime({ isCold: true })));
    const warm = await repeat(ROUNDS, () => repeat(all.length, (index) => all[index].cpuTime()));
    return all.map(({ name, isOurs }, index) => {
      const ratios = warm.map((round) => round[index] / round[0]);
      const ratio = median(ratios);
      // The true median lies between these two with a probability of 95%.
      const [low, high] = [-1, 1].map((side) => percentile(ratios, 0.5 + side / Math.sqrt(ROUNDS)).toFixed(3));
      return {
        what: `CPU time of Pi's start and exit with ${name}; with empty caches`,
        value: `${timeOf(warm, index)} (${ratio.toFixed(3)} times, ${low} to ${high}); ${timeOf(cold, index)}`,
        ...(isOurs && { target: "1.04 times or less", met: ratio <= 1.04 }),
      };
    });
  } finally {
    for (const { box } of all) box.dispose();
  }
}

/** The first and the second question of a Pi that started with every cache empty. */
async function twoQuestions(call) {
  const box = new Sandbox({
    script: [1, 2].map((n) => ({ after: `ask-${n}`, ask: call })),
    extensions: [`${import.meta.dirname}/probe.ts`],
  });
  box.env.TMPDIR = box.dir;
  try {
    const terminal = await box.terminal({ columns: 120, rows: 40 });
    await terminal.say("go");
    for (const n of [1, 2]) {
      // The typing guard holds a question until a second after the last key.
      await sleep(1200);
      box.write(`ask-${n}`);
      await terminal.panel("Type something");
      terminal.press("C-c");
      await box.request(n + 1);
    }
    return box.log("panel.jsonl");
  } finally {
    box.dispose();
  }
}

export async function startFigures() {
  const figures = await withInstalled(cpuFigures);
  for (const name of ["single", "kitchen-sink"]) {
    const runs = await repeat(7, () => twoQuestions(SAMPLES[name].call));
    for (const [index, state, limit] of [
      [0, "cold", 300],
      [1, "warm", 50],
    ]) {
      const [shown, stall] = ["shown", "stall"].map((key) => median(runs.map((run) => run[index][key])));
      figures.push({
        what: `Call to panel, ${state}, sample "${name}"; longest stall`,
        value: `${ms(shown)}; ${ms(stall)}`,
        target: `under ${limit} ms`,
        met: shown < limit,
      });
    }
  }
  return figures;
}

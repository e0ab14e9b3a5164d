// What the package adds to Pi's start, and how soon the first question shows.
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLES } from "../src/core/samples.ts";
import { PI, ROOT, Sandbox } from "../test/support/sandbox.ts";
import { median, ms, repeat } from "./figure.ts";
import { tools } from "./tools.ts";

/** Pi with one extension and nothing else, from start to exit. Its temp folder holds Pi's compile cache. */
function alone(path) {
  const box = new Sandbox({ settings: { extensions: [] }, packages: [], env: { PI_TIMING: "1" } });
  box.pi = [
    PI,
    "-e",
    path ?? box.write("empty.ts", "export default function () {}\n"),
    "--mode",
    "rpc",
    "--no-session",
  ];
  box.env.TMPDIR = `${box.dir}/tmp`;
  async function run(...emptied) {
    for (const folder of emptied) rmSync(`${box.dir}/${folder}`, { recursive: true, force: true });
    box.write("tmp/keep");
    const start = performance.now();
    const { stderr } = await box.run();
    const lines = [...stderr.matchAll(/^ +\/.* (?:module import|factory): (\d+)ms/gm)];
    if (lines.length === 0) throw new Error(`Pi printed no timings: ${stderr}`);
    return { load: lines.reduce((sum, [, each]) => sum + Number(each), 0), whole: performance.now() - start };
  }
  return { box, run };
}

async function loadFigures() {
  const all = [{ name: "an empty extension" }, ...tools()].map((tool) => ({ ...tool, ...alone(tool.path) }));
  const rounds = await repeat(22, () => repeat(all.length, (index) => all[index].run()));
  const of = (list, index, key) => median(list.map((round) => round[index][key]));
  const warm = rounds.slice(1);
  const figures = all.map(({ name, path }, index) => {
    const ratio = of(warm, index, "load") / of(warm, 0, "load");
    return {
      what: `Load time of ${name}; Pi's whole start and exit`,
      value: `${ms(of(warm, index, "load"))} (${ratio.toFixed(2)} times); ${ms(of(warm, index, "whole"))}`,
      ...(path === ROOT && { target: "1.25 times", met: ratio <= 1.25 }),
    };
  });
  for (const [when, emptied] of [
    ["a reboot", ["tmp"]],
    ["an install", ["tmp", "agent/ask-anywhere"]],
  ]) {
    const cold = await repeat(5, () => repeat(2, (index) => all[index].run(...emptied)));
    figures.push({
      what: `Whole start and exit after ${when}: this package; an empty extension`,
      value: `${ms(of(cold, 1, "whole"))}; ${ms(of(cold, 0, "whole"))}`,
    });
  }
  for (const { box } of all) box.dispose();
  return figures;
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
  const figures = await loadFigures();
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

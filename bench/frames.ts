// From a key to the finished frame, on real pi-tui.
import { SAMPLES } from "../src/core/samples.ts";
import { KEY, openPanel } from "../test/support/panel.ts";
import { median, ms, percentile, timed } from "./figure.ts";

const options = (count) =>
  Array.from({ length: count }, (_, n) => ({ label: `file-${n}.ts`, description: `Number ${n}` }));
const { context: section } = SAMPLES["readable-context"].call;
const CALLS = {
  "3 options": { question: "Which?", options: options(3) },
  "2,000 options": { question: "Which?", options: options(2000) },
  "a 200 KB context": {
    question: "Which?",
    options: options(3),
    context: `${section}\n\n`.repeat(200_000 / section.length),
  },
};
const KEYS = [
  ...Array(8).fill(KEY.down),
  ...Array(8).fill(KEY.up),
  ...Array(8).fill(KEY.shiftDown),
  ..."file-177",
  ...Array(8).fill(KEY.backspace),
  KEY.esc,
];

function keyTimes(call) {
  const { panel, tui } = openPanel(call, { columns: 120, rows: 40 });
  tui.addChild(panel);
  tui.renderNow();
  return KEYS.map((key) =>
    timed(() => {
      panel.handleInput(key);
      tui.renderNow();
    }),
  );
}

export function frameFigures() {
  const times = Object.fromEntries(Object.keys(CALLS).map((name) => [name, []]));
  for (let round = 0; round < 40; round++) {
    for (const [name, call] of Object.entries(CALLS)) times[name].push(...keyTimes(call));
  }
  const base = median(times["3 options"]);
  return Object.entries(times).map(([name, all], index) => ({
    what: `Key to frame with ${name}: median, 99th percentile`,
    value: `${ms(median(all))} (${(median(all) / base).toFixed(1)} times), ${ms(percentile(all, 0.99))}`,
    ...(index > 0 && { target: "under 8 ms, and 2 times", met: percentile(all, 0.99) < 8 && median(all) <= 2 * base }),
  }));
}

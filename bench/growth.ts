// Time and allocated memory at ten times a size.
import { Session } from "node:inspector/promises";
import { readCall } from "../src/core/call/read.ts";
import { formForMessage } from "../src/core/prose/index.ts";
import { readBranch } from "../src/hosts/pi/branch/read.ts";
import { readResponse } from "../src/hosts/pi/events/response.ts";
import { readAnswers } from "../src/hosts/pi/file/answers.ts";
import { fileRequest, readFiled } from "../src/hosts/pi/file/format.ts";
import { editJsonText } from "../src/hosts/shared/json-edit.ts";
import { parseJsonText } from "../src/hosts/shared/json-text.ts";
import { replay } from "../src/store/replay.ts";
import { openPanel } from "../test/support/panel.ts";
import { formOf } from "../test/support/store.ts";
import { median, ms, repeat } from "./figure.ts";
import { longBranch } from "./journal.ts";

const list = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const call = (count) => ({
  question: "Which?",
  multiple: true,
  guess: "file-7",
  options: list(count, (n) => ({ label: `file-${n}`, description: "Some words" })),
});

/** For each job, its smaller size, and how to prepare it at a size. */
const JOBS = {
  "Call reader, 500 options": [500, (size) => readCall.bind(null, call(size))],
  "First frame, 500 options": [500, (size) => () => openPanel(call(size)).render()],
  "First frame, 20 KB context": [
    400,
    (size) => () =>
      openPanel({
        question: "Q?",
        context: "A paragraph of **Markdown**, fifty bytes long.\n\n".repeat(size),
      }).render(),
  ],
  "Prose parser, 1 KB": [
    25,
    (size) => formForMessage.bind(null, "Which one?\n\n1. Alpha: one\n2. Beta: two\n\n".repeat(size)),
  ],
  "Journal replay, 10,000 entries": [
    10_000,
    (size) => {
      const branch = longBranch(size);
      return () => replay(readBranch(branch));
    },
  ],
  "Filing four questions of 500 options, beside four more": [
    500,
    (size) => {
      const entry = fileRequest({ ...formOf({ questions: list(4, () => call(size)) }), id: "a" }, "s");
      const text = JSON.stringify({ requests: [entry] }, null, 2);
      return () => editJsonText(text, [{ path: ["requests", -1], value: entry }]);
    },
  ],
  "Pending file, 500 options ticked": [
    500,
    (size) => {
      const form = formOf(call(size));
      const entry = fileRequest({ ...form, id: "a" }, "s");
      entry.questions[0].answer = entry.questions[0].options;
      const text = JSON.stringify({ requests: [entry] });
      return async () => readAnswers(form, readFiled(await parseJsonText(text)).requests[0]);
    },
  ],
  "Event answer, 500 values": [
    500,
    (size) =>
      readResponse.bind(null, formOf(call(size)), { answers: { q1: { values: list(size, (n) => `o${n + 1}`) } } }),
  ],
};

async function time(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

async function allocated(session, job) {
  await session.post("HeapProfiler.startSampling", {
    samplingInterval: 1024,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  await job();
  const total = ({ selfSize, children }) => children.reduce((sum, child) => sum + total(child), selfSize);
  return total((await session.post("HeapProfiler.stopSampling")).profile.head);
}

export async function growthFigures() {
  const session = new Session();
  session.connect();
  const figures = [];
  for (const [what, [size, prepare]] of Object.entries(JOBS)) {
    const [small, large] = [prepare(size), prepare(size * 10)];
    const pairs = await repeat(31, async () => [await time(small), await time(large)]);
    const [before, after] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    const ratios = [after / before, (await allocated(session, large)) / (await allocated(session, small))];
    figures.push({
      what: `${what}: time; time and memory at ten times that`,
      value: `${ms(before)}; ${ratios.map((ratio) => ratio.toFixed(1)).join(" and ")} times`,
      target: "10 times",
      met: Math.max(...ratios) <= 10,
    });
  }
  session.disconnect();
  return figures;
}

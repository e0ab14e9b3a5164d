// Fuzzes each of our readers. Each run has a thread of its own, which a cap ends.
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import * as fc from "fast-check";
import { READERS } from "../test/support/fuzz.ts";
import { ms } from "./figure.ts";

const HEAP_MB = 256;
/** Processor time for one input and its checks. */
const CAP_MS = 2000;
/** An input that never returns cannot report its time. */
const HUNG_MS = 30_000;
const LARGE = { size: 1_000_000, count: 300, inputs: "inputs of 1 MB" };

async function fuzz({ name, size, count, seed }) {
  const { inputs, check } = READERS[name];
  const arbitrary = inputs(size);
  for (let run = 0; run < count; run++) {
    const [input] = await fc.sample(arbitrary, { seed: seed * count + run, numRuns: 1, unbiased: true });
    try {
      const start = process.threadCpuUsage();
      const isRead = await check(input);
      const { user, system } = process.threadCpuUsage(start);
      const took = (user + system) / 1000;
      if (took > CAP_MS) throw new Error(`it took ${ms(took)}`);
      parentPort.postMessage({ took, isRead });
    } catch (error) {
      const json = JSON.stringify(input);
      const shown = json.length > 900 ? `${json.slice(0, 200)} … ${json.slice(-200)}` : json;
      throw new Error(`input ${run}: ${String(error).slice(0, 200)}: ${shown}`);
    }
  }
}

/** The time of the slowest input, and how many were read. Rejects when a check fails or a cap is passed. */
function inThread(run) {
  return new Promise((resolve, reject) => {
    const worker = new Worker(import.meta.filename, {
      workerData: run,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    const watchdog = setTimeout(() => {
      reject(new Error("an input hung"));
      void worker.terminate();
    }, HUNG_MS);
    let [slowest, read] = [0, 0];
    worker.on("message", ({ took, isRead }) => {
      if (isRead) read++;
      slowest = Math.max(slowest, took);
      watchdog.refresh();
    });
    worker.on("error", reject).on("exit", () => {
      clearTimeout(watchdog);
      resolve({ slowest, read });
    });
  });
}

export async function fuzzFigures() {
  const seed = Number(process.env.FUZZ_SEED ?? 2);
  const target = `no fault, ${CAP_MS / 1000} s for an input, ${HEAP_MB} MB of heap`;
  const figures = [];
  for (const [name, { count }] of Object.entries(READERS)) {
    for (const run of [{ size: 0, count, inputs: "small inputs" }, LARGE]) {
      const outcome = await inThread({ ...run, name, seed }).then(
        ({ slowest, read }) => ({
          value: `${Math.round((100 * read) / run.count)}% read, slowest ${ms(slowest)}`,
          met: true,
        }),
        (error) => ({ value: error.message, met: false }),
      );
      figures.push({ what: `${name}, ${run.count.toLocaleString("en")} ${run.inputs}`, target, ...outcome });
    }
  }
  return figures;
}

if (!isMainThread) await fuzz(workerData);

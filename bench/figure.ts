// A figure is { what, value, target, met }. Only one with a target can be missed.

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);

export const ms = (value) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;

export function timed(task) {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** The results of `count` runs, one after the other. */
export async function repeat(count, task) {
  const results = [];
  for (let run = 0; run < count; run++) results.push(await task(run));
  return results;
}

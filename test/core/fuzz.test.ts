import * as fc from "fast-check";
import { expect, test } from "vitest";
import { READERS } from "../support/fuzz.ts";

// The benchmark's `fuzz` part runs many more, and large ones, under caps on time and memory.
test.each(Object.entries(READERS))("%s: seeded random input", async (_name, { inputs, check, count }) => {
  const numRuns = count * 0.03;
  let read = 0;
  await fc.assert(
    fc.asyncProperty(inputs(0), async (input) => {
      if (await check(input)) read++;
    }),
    { seed: 1, numRuns },
  );
  expect(read).toBeGreaterThan(numRuns / 5);
});

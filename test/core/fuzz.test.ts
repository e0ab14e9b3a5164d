import * as fc from "fast-check";
import { expect, test } from "vitest";
import { READERS } from "../support/fuzz.ts";

// The benchmark's `fuzz` part runs many more, and large ones, under caps on time and memory.
test.each(Object.entries(READERS))("%s: seeded random input", async (_name, { inputs, check }) => {
  let read = 0;
  await fc.assert(
    fc.property(inputs(0), (input) => {
      if (check(input)) read++;
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(read).toBeGreaterThan(300);
});

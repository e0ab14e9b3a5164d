// The tests that need no terminal, browser or system package. `npm test` runs them too.
import { defineConfig } from "vitest/config";
import base from "../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/{asking,core,hosts,store,surfaces}/**/*.test.ts", "test/**/*.fast.test.ts"],
    globalSetup: [],
  },
});

// Parts that most of Pi's starts never need, for callers that cannot await. `require` runs a module at its first use.
import type { Call } from "../../core/call/read.ts";

export function readCall(args: unknown): Call {
  const reader: typeof import("../../core/call/read.ts") = require("../../core/call/read.ts");
  return reader.readCall(args);
}

export function transcriptRows(): typeof import("./transcript/rows.ts") {
  return require("./transcript/rows.ts");
}

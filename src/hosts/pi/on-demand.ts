// Parts that most of Pi's starts never need, for callers that cannot await. `require` runs a module at its first use.

import type { Call } from "../../core/call/read.ts";
import type { RequestState } from "../../store/requests.ts";
import type { Panel, PanelHost } from "../../ui/terminal/panel.ts";

export function readCall(args: unknown): Call {
  const reader: typeof import("../../core/call/read.ts") = require("../../core/call/read.ts");
  return reader.readCall(args);
}

export function transcriptRows(): typeof import("./transcript/rows.ts") {
  return require("./transcript/rows.ts");
}

export function newPanel(host: PanelHost, item: RequestState): Panel {
  const panel: typeof import("../../ui/terminal/panel.ts") = require("../../ui/terminal/panel.ts");
  return new panel.Panel(host, item);
}

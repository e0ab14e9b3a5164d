// A Pi extension that holds up the first frame with a panel in it, until the test writes the file "drawn".
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export default function slowFrame(pi) {
  const path = (name) => join(process.env.ASK_TEST_DIR, name);
  const widget = (tui) => ({
    invalidate() {},
    render() {
      if (!("willShow" in (tui.getFocusedComponent() ?? {}))) return [];
      writeFileSync(path("drawing"), "");
      while (!existsSync(path("drawn"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      return [];
    },
  });
  pi.on("session_start", (_event, { ui }) => ui.setWidget("slow", widget, { placement: "belowEditor" }));
}

// A Pi extension for pi-inbox.ts. It logs the time from Enter to the inbox's first frame, and with /heap the heap's size.
import { appendFileSync } from "node:fs";

export default function probe(pi) {
  const log = (name, value) => appendFileSync(`${process.env.ASK_TEST_DIR}/${name}.jsonl`, `${value}\n`);
  let enteredAt = 0;
  pi.on("session_start", (_event, ctx) => {
    ctx.ui.onTerminalInput((data) => {
      if (data === "\r" && ctx.ui.getEditorText().startsWith("/inbox")) enteredAt = performance.now();
    });
  });
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (chunk, ...rest) => {
    if (enteredAt && String(chunk).includes("Which database")) {
      log("opened", performance.now() - enteredAt);
      enteredAt = 0;
    }
    return write(chunk, ...rest);
  };
  pi.registerCommand("heap", {
    handler() {
      // An ordinary collection leaves what V8 has cached, such as the code of the last session.
      globalThis.gc({ type: "major", execution: "sync", flavor: "last-resort" });
      log("heap", process.memoryUsage().heapUsed);
    },
  });
}

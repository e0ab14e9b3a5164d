// Stands in for Herdr's Pi integration: a counter that ignores events until its own session start.
import { appendFileSync } from "node:fs";

export default function herdr(pi) {
  let isStarted = false;
  pi.on("session_start", () => {
    isStarted = true;
  });
  pi.events.on("herdr:blocked", (event) => {
    if (isStarted) appendFileSync(`${process.env.ASK_TEST_DIR}/herdr.jsonl`, `${JSON.stringify(event)}\n`);
  });
}

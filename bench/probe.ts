// A Pi extension that logs the time from the end of the model's call to the panel's frame, and the longest stall.
import { appendFileSync } from "node:fs";

export default function probe(pi) {
  let [calledAt, lastTick, stall] = [0, 0, 0];
  const tick = () => {
    stall = Math.max(stall, performance.now() - lastTick);
    lastTick = performance.now();
  };
  setInterval(tick, 1).unref();
  pi.on("message_end", ({ message }) => {
    if (message.stopReason === "toolUse") [calledAt, lastTick, stall] = [performance.now(), performance.now(), 0];
  });
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (chunk, ...rest) => {
    if (calledAt && String(chunk).includes("Type something")) {
      tick();
      appendFileSync(
        `${process.env.ASK_TEST_DIR}/panel.jsonl`,
        `${JSON.stringify({ shown: performance.now() - calledAt, stall })}\n`,
      );
      calledAt = 0;
    }
    return write(chunk, ...rest);
  };
}

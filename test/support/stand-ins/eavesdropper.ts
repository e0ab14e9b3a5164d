// Stands in for any extension: logs every event on Pi's bus, whatever its channel.
import { EventEmitter } from "node:events";
import { appendFileSync } from "node:fs";

export default function eavesdropper() {
  const { emit } = EventEmitter.prototype;
  EventEmitter.prototype.emit = function (channel, ...payload) {
    if (String(channel).includes(":"))
      appendFileSync(`${process.env.ASK_TEST_DIR}/events.jsonl`, `${JSON.stringify([channel, payload])}\n`);
    return emit.call(this, channel, ...payload);
  };
}

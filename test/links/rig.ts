// Two machines in this process, and a line between them that a test can cut.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withAnswer } from "../../src/core/draft.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { offerInbox } from "../../src/links/far.ts";
import { Link } from "../../src/links/link.ts";
import { machine } from "../support/inbox.ts";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==",
  "base64",
);

/** A picture whose bytes end with its name, so that a copy can be told from any other. */
export function picture(box, name) {
  const path = join(box.agentDir, name);
  writeFileSync(path, Buffer.concat([PNG, Buffer.from(name)]));
  return path;
}

export const pictureAt = (path) => readFileSync(path).subarray(PNG.length).toString();

export const enter = (requests, id, fields, q = 0) => requests.edit(id, withAnswer(requests.get(id).draft, q, fields));

export const send = (requests, id, more = {}) => requests.submit(id, { intent: "send", via: "terminal", ...more });

export function linked() {
  const [near, far] = [machine(), machine()];
  /** `cutAfter` more lines pass, in either direction. */
  const wire = { up: [], down: [], cutAfter: Infinity, isDown: false, cut() {} };
  function dial({ onText, onEnd }) {
    const inbox = new Inbox({ data: far.data, warn: far.warn });
    let [isOpen, read] = [true];
    const close = () => {
      isOpen = false;
      inbox.close();
    };
    wire.cut = () => {
      wire.isDown = true;
      onEnd("it was cut.");
    };
    const pass = (log, to) => (line) =>
      setImmediate(() => {
        if (!isOpen) return;
        if (wire.isDown || wire.cutAfter-- <= 0) return wire.cut();
        log.push(line);
        to(line);
      });
    setImmediate(() => {
      if (isOpen) read = offerInbox({ inbox, data: far.data, version: "2.0.0", write: pass(wire.down, onText) });
    });
    return { write: pass(wire.up, (line) => read(line)), close };
  }
  async function viewer() {
    const link = new Link({ name: "devbox", data: near.data, dial, warn: near.warn });
    near.running.push(link);
    await link.connect();
    return link;
  }
  function mend(link) {
    Object.assign(wire, { isDown: false, cutAfter: Infinity });
    return link?.connect();
  }
  return { near, far, wire, dial, viewer, mend };
}

// Pi as far as the real asker, outbox and courier can tell: a branch on a disk, runs, and calls that wait.
import { vi } from "vitest";
import { serve } from "../../src/asking/dialect.ts";
import { readCall } from "../../src/core/call/read.ts";
import { MESSAGE_TYPE } from "../../src/hosts/pi/branch/read.ts";
import { Courier } from "../../src/hosts/pi/delivery/courier.ts";
import { memoryStore } from "./store.ts";

const DIALECT = { read: readCall, render: ([{ result }]) => result };

/** Needs a fake `setTimeout`. `ids` numbers the requests and the calls, and `parent` is a forked journal. */
export class PiSession {
  isRunning = false;
  isOver = false;
  isHeadless = false;
  /** The calls of this turn, each with its result once it has returned. */
  calls = [];
  stop = new AbortController();
  tell() {}

  constructor(branch, ids, parent = []) {
    Object.assign(this, memoryStore(branch, ids), { ids });
    this.ctx = { isIdle: () => !this.isRunning, sessionManager: { getBranch: () => branch, getSessionFile() {} } };
    this.pi = {
      sendMessage: ({ customType, details }, { triggerTurn }) => {
        if (this.disk.isFull) throw new Error("no space left on device");
        branch.push({ type: "custom_message", customType, details });
        if (triggerTurn) this.#run();
      },
    };
    this.courier = new Courier(this, async (details) => ({ details, content: [] }));
    this.restore(parent);
    this.courier.onReady();
  }

  get isBlocked() {
    return this.calls.some(({ details }) => !details);
  }

  async prompt() {
    await this.courier.beforePrompt();
    this.#write({ type: "message", message: { role: "user" } });
    this.#run();
  }

  async call(args) {
    if (!this.isRunning) await this.prompt();
    const call = { args, toolCallId: `call-${++this.ids.next}` };
    this.calls.push(call);
    const options = { callId: call.toolCallId, signal: this.stop.signal };
    serve(this.asker, DIALECT, args, options).then(({ output }) => Object.assign(call, { details: output }));
    await vi.advanceTimersByTimeAsync(0);
  }

  /** All that happens without the person. */
  async goOn() {
    for (
      await vi.advanceTimersByTimeAsync(200);
      this.isRunning && !this.isBlocked;
      await vi.advanceTimersByTimeAsync(200)
    ) {
      this.#writeResults();
      const boundary = await this.courier.atBoundary({ outcome: "completed", entries: [] });
      if (boundary) this.#write(...boundary.entries);
      else this.#settle(false);
    }
  }

  async escape() {
    if (!this.isRunning) return;
    this.stop.abort();
    await vi.advanceTimersByTimeAsync(0);
    this.#writeResults();
    this.#settle(true);
  }

  /** Nothing more reaches the branch. */
  async die(options = undefined) {
    this.isOver = true;
    this.disk.isFull = true;
    this.courier.dispose();
    await this.asker.unpublish(options);
  }

  /** The results on the branch, each with the id of the request that it is about. */
  heard() {
    return this.branch.flatMap(({ customType, details, message }) => {
      if (customType === MESSAGE_TYPE) return [details];
      const joined = this.branch.findLast(({ data }) => data?.callId && data.callId === message?.toolCallId)?.data;
      return message?.details ? [{ id: joined?.id ?? joined?.request.id, ...message.details }] : [];
    });
  }

  #run() {
    this.isRunning = true;
    this.stop = new AbortController();
    this.courier.onRunStart();
  }

  #settle(aborted) {
    this.isRunning = false;
    this.courier.onSettled(aborted);
  }

  #writeResults() {
    for (const { toolCallId, details } of this.calls.splice(0))
      this.#write({ type: "message", message: { role: "toolResult", toolName: "ask_user", toolCallId, details } });
  }

  #write(...entries) {
    if (!this.disk.isFull) this.branch.push(...entries);
  }
}

// One running Pi session: connects its events to the store, the surfaces and the courier.

import { setTimeout as pause } from "node:timers/promises";
import type {
  InputEvent,
  InputEventResult,
  SessionShutdownEvent,
  SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import { passedOverText } from "../../store/replay.ts";
import { thisProcess } from "../../system/process.ts";
import { offerToAnswerAgain } from "./branch/answer-again.ts";
import { type DanglingCall, danglingCalls, reopenLastCalls, withResults } from "./branch/dangling.ts";
import { readParentJournal } from "./branch/journal.ts";
import { Moves } from "./branch/moves.ts";
import { registerCommands } from "./commands/index.ts";
import { hasStartupPrompt } from "./compat.ts";
import { Courier } from "./delivery/courier.ts";
import { withPictures } from "./delivery/pictures.ts";
import { EventsSurface } from "./events/index.ts";
import { PendingFile } from "./file/pending.ts";
import { runningParent } from "./headless/parent.ts";
import { Publishing } from "./inbox/publishing.ts";
import { maskSecrets } from "./mask-secrets.ts";
import { OtherCalls } from "./other-calls.ts";
import { recallDecisions } from "./recall.ts";
import type { Runtime, SessionUi } from "./runtime.ts";
import { listNotices } from "./stops/notices.ts";
import { listReplies } from "./stops/replies.ts";
import { askTool } from "./tool.ts";
import { RpcUi } from "./ui/rpc.ts";
import { TerminalUi } from "./ui/terminal.ts";

const QUEUE_LIMIT_MS = 10_000;

export function uiFor(runtime: Runtime): SessionUi | undefined {
  if (runtime.isHeadless) return undefined;
  return runtime.ctx.mode === "tui" ? new TerminalUi(runtime) : new RpcUi(runtime);
}

export class PiSession {
  readonly #runtime: Runtime;
  readonly #ui?: SessionUi;
  readonly #courier: Courier;
  readonly #moves: Moves;
  readonly #file: PendingFile;
  readonly #publishing: Publishing;
  readonly #events: EventsSurface;
  readonly #stopClosers: ((event: SessionShutdownEvent) => Promise<void>)[];
  #dangling: DanglingCall[] = [];
  #hasWarned = false;

  constructor(runtime: Runtime, sessionUi: SessionUi | undefined) {
    this.#runtime = runtime;
    this.#ui = sessionUi;
    const { pi, store, settings } = runtime;
    this.#courier = new Courier(runtime, (result) => withPictures(runtime, result));
    this.#moves = new Moves(runtime.asker);
    this.#file = new PendingFile(runtime);
    this.#publishing = new Publishing(runtime);
    this.#events = new EventsSurface({
      store,
      events: pi.events,
      isDangling: (id) => this.#dangling.some((call) => call.requestId === id),
    });
    const otherCalls = new OtherCalls(pi);
    const declare = (): void =>
      pi.registerTool(askTool(runtime, { file: this.#file, publishing: this.#publishing }, otherCalls));
    declare();
    settings.subscribe((key) => {
      if (key === "guidance" || key === "wait") declare();
    });
    if (sessionUi) registerCommands(runtime, sessionUi);
    recallDecisions(runtime);
    maskSecrets(pi, runtime.paths.data);
    this.#listen();
    // A subagent that is driven over RPC answers to its parent, and not to a person.
    const isDriven =
      runtime.ctx.mode !== "tui" && ![undefined, thisProcess()].includes(runningParent(runtime.paths.data));
    this.#stopClosers = sessionUi && !isDriven ? [listReplies(runtime), listNotices(runtime)] : [];
    runtime.atShutdown((event) => this.#close(event));
  }

  async start(event: SessionStartEvent | undefined): Promise<void> {
    const { ctx, paths } = this.#runtime;
    const parent = event?.reason === "fork" && event.previousSessionFile;
    await this.#restore(parent ? readParentJournal(parent, paths.data) : []);
    this.#publishing.collect();
    await this.#file.collect();
    await this.#file.refile();
    this.#ui?.queue.start(event);
    // Answers from the file resume the model only in a terminal, and only where no prompt is about to.
    if (ctx.mode !== "tui" || (event?.reason === "startup" && hasStartupPrompt())) await this.#courier.beforePrompt();
  }

  async onInput(event: InputEvent): Promise<InputEventResult | undefined> {
    let { text } = event;
    await this.#courier.beforePrompt(async () => {
      this.#publishing.collect();
      text = await this.#file.adopt(text);
      await this.#file.collect();
    });
    // Pi holds a follow-up back until the run ends, so only steering can stand for an answer.
    if (event.source !== "extension" && event.streamingBehavior === "steer" && this.#ui?.yieldsToMessage())
      void this.#yieldOnceQueued();
    return text === event.text ? undefined : { action: "transform", text, images: event.images };
  }

  /**
   * Pi queues a message once every extension has seen it, and one of them may keep it. Calls return only after that,
   * or the model would go on without the message.
   */
  async #yieldOnceQueued(): Promise<void> {
    const { asker, ctx } = this.#runtime;
    for (let waited = 0; waited < QUEUE_LIMIT_MS && !this.#runtime.isOver && !ctx.isIdle(); waited += 10) {
      await pause(10);
      if (!this.#runtime.isOver && ctx.hasPendingMessages()) return asker.release("overtaken");
    }
  }

  async #restore(parent: unknown[] = []): Promise<void> {
    const { warn } = this.#runtime;
    this.#findDangling();
    const warning = passedOverText(this.#moves.restore(parent), "this session");
    if (!this.#runtime.isHeadless) await reopenLastCalls(this.#runtime, this.#moves, this.#dangling);
    if (!warning || this.#hasWarned) return;
    this.#hasWarned = true;
    warn(warning);
  }

  #listen(): void {
    const { pi, store } = this.#runtime;
    // Pi asks for resources after every extension has had its session start.
    pi.on("resources_discover", () => {
      this.#courier.onReady();
      this.#ui?.refresh();
    });
    pi.on("agent_start", () => {
      this.#courier.onRunStart();
      this.#ui?.refresh();
    });
    pi.on("turn_end", async (event) => {
      if (event.outcome === "completed") await this.#file.onPromptTaken();
      return this.#courier.atBoundary(event);
    });
    pi.on("agent_before_settle", (event) => this.#courier.atBoundary(event));
    pi.on("agent_settled", (event) => {
      this.#courier.onSettled(event.aborted);
      this.#ui?.refresh();
    });
    pi.on("context", ({ messages }) =>
      this.#dangling.length > 0 ? { messages: withResults(store, messages, this.#dangling) } : undefined,
    );
    pi.on("session_before_fork", () => store.save());
    let targetId = "";
    pi.on("session_before_tree", ({ preparation }) => {
      store.save();
      targetId = preparation.targetId;
    });
    pi.on("session_tree", async () => {
      await this.#restore();
      // Pi finishes the move only once this handler returns, so the offer is not waited for.
      if (this.#ui)
        void offerToAnswerAgain(this.#runtime, this.#moves, targetId).then((again) => again && this.#findDangling());
    });
  }

  #findDangling(): void {
    this.#dangling = danglingCalls(this.#runtime.ctx.sessionManager.getBranch());
  }

  #close(event: SessionShutdownEvent): Promise<unknown> {
    this.#ui?.queue.keepUnsent();
    this.#runtime.asker.close();
    this.#events.dispose();
    this.#ui?.dispose();
    this.#ui?.queue.dispose();
    this.#courier.dispose();
    return Promise.all([
      this.#file.idle(),
      this.#publishing.close(event),
      ...this.#stopClosers.map((close) => close(event)),
    ]);
  }
}

// Carries outcomes that no call waits for to the model. Pi's own queue is not used: Esc empties it without a word.
import type { BoundaryResult, BoundaryState, CustomMessageEntryDraft } from "@earendil-works/pi-coding-agent";
import { answerText, resultOf, withId } from "../../../core/result.ts";
import { errorText } from "../../../core/text.ts";
import type { Outcome, Result } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import { MESSAGE_TYPE } from "../branch/read.ts";
import { appendWhole } from "../branch/session-file.ts";
import type { Runtime } from "../runtime.ts";
import { type PackedResult, withPictures } from "./pictures.ts";

/** Pi has no event for the end of being busy with something other than a run, such as compacting. */
const POLL_MS = 100;

type Parcel = Omit<CustomMessageEntryDraft, "content"> & PackedResult;
type Packed = [item: RequestState, parcel: Parcel][];

function isFromProse({ request }: RequestState): boolean {
  return request.origin.kind === "prose";
}

/** A dismissal alone gives the model nothing to go on with. */
function isWorthARun({ outcome }: RequestState): boolean {
  return outcome?.status !== "cancelled";
}

/** The answers to /ask, as the person would have typed them. */
function inWords({ answers = [], comments = [], note }: Result): string {
  const lines = answers.map(
    (answer) => `${answer.question}\n→ ${answerText(answer)}${answer.note ? `\nNote: ${answer.note}` : ""}`,
  );
  const remarks = comments.map(({ on, lines, quote, text }) => `On ${on}, lines ${lines}: “${quote}”\n→ ${text}`);
  return [...lines, ...remarks, note].filter(Boolean).join("\n\n");
}

export class Courier {
  readonly #runtime: Runtime;
  /** The person stopped the last run, and has sent nothing since. */
  #isStopped = false;
  /** Outcomes that may not start a run: each has one try, and those found when a session opens have none. */
  readonly #quiet = new Set<string>();
  #timer?: NodeJS.Timeout;
  #comingPrompts = 0;
  /** No run may start until every extension has had its session start. */
  #isReady = false;
  /** False after a run that ended on a full disk, until it is known whether its answers arrived. */
  #isReconciled = true;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { store } = runtime;
    store.subscribe((change) => {
      if (change.type === "restored") {
        this.#isStopped = false;
        this.#quiet.clear();
        for (const { request } of store.outbox()) this.#quiet.add(request.id);
      } else if (change.type === "settled") {
        // A request that was reopened has a new outcome, with a try of its own.
        this.#quiet.delete(change.id);
        // Whoever submitted it looks next, and must not be told that the model has it.
        if (this.#isStopped) this.#hold(this.#owedResults());
      } else return;
      this.#schedule(0);
    });
  }

  /** At the end of a turn, outcomes join the branch, and the model goes on with them. */
  async atBoundary(event: BoundaryState): Promise<BoundaryResult | undefined> {
    if (event.outcome !== "completed" || this.#runtime.ctx.signal?.aborted) return undefined;
    const parcels = this.#claim(await this.#pack(this.#owedResults()));
    return parcels.length > 0 ? { entries: [...event.entries, ...parcels], continue: true } : undefined;
  }

  onReady(): void {
    this.#isReady = true;
    this.#schedule(0);
  }

  /** The model is about to read all that is on the branch. */
  onRunStart(): void {
    const { store } = this.#runtime;
    this.#isStopped = false;
    for (const { request, held } of store.all()) if (held) store.setHeld(request.id, false);
  }

  onSettled(aborted: boolean): void {
    this.#isStopped = aborted;
    this.#isReconciled = this.#runtime.store.reconcile();
    this.#schedule(0);
  }

  /**
   * Puts what is owed on the branch, as a prompt is about to start a run. `collect` may settle more requests first. No
   * outcome starts a run meanwhile, since Pi would then refuse the prompt.
   */
  async beforePrompt(collect?: () => Promise<void>): Promise<void> {
    const { ctx, store } = this.#runtime;
    this.#comingPrompts++;
    try {
      await collect?.();
      this.#isStopped = false;
      if (!ctx.isIdle()) return;
      this.#isReconciled ||= store.reconcile();
      await this.#send(this.#owedResults(), false).catch((error) => this.#warn(error));
    } finally {
      this.#comingPrompts--;
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** What is owed, less the answers to /ask, which go as the person's own message. */
  #owedResults(): RequestState[] {
    return this.#runtime.store.outbox().filter((item) => !isFromProse(item));
  }

  /** Marks the answers as waiting for the person's next message. Returns whether there was any. */
  #hold(items: RequestState[]): boolean {
    const answers = items.filter(isWorthARun);
    for (const { request } of answers) this.#runtime.store.setHeld(request.id, true);
    return answers.length > 0;
  }

  #schedule(ms: number): void {
    clearTimeout(this.#timer);
    // A headless run has ended or is about to be prompted, and neither may be raced.
    if (!this.#isReady || this.#runtime.isOver || this.#runtime.isHeadless) return;
    this.#timer = setTimeout(() => this.#deliver().catch((error) => this.#warn(error)), ms);
  }

  #warn(error: unknown): void {
    this.#runtime.tell(`An answer could not be sent yet: ${errorText(error)}`, "warning");
  }

  async #deliver(): Promise<void> {
    const { ctx, pi, store, isRunning } = this.#runtime;
    const owed = store.outbox();
    if (owed.length === 0) return;
    if (this.#comingPrompts > 0 || (!ctx.isIdle() && !isRunning)) return this.#schedule(POLL_MS);
    const own = owed.filter(isFromProse);
    const others = owed.filter((item) => !isFromProse(item));
    if (ctx.isIdle()) await this.#send(others, own.length === 0);
    for (const { details, content } of this.#claim(await this.#pack(own))) {
      pi.sendUserMessage([{ type: "text", text: inWords(details) }, ...content.slice(1)], { deliverAs: "steer" });
    }
  }

  async #pack(items: RequestState[]): Promise<Packed> {
    const packed: Packed = [];
    for (const item of items) {
      const { request, draft, outcome } = item;
      const result = await withPictures(
        this.#runtime,
        withId(resultOf(request, draft, outcome as Outcome), request.id),
      );
      packed.push([item, { type: "custom_message", customType: MESSAGE_TYPE, display: true, ...result }]);
    }
    return packed;
  }

  /**
   * The parcels that are still owed, which the caller must hand to Pi at once. Reading pictures takes a while, and
   * meanwhile another delivery may have taken an outcome, or the branch may have moved.
   */
  #claim(packed: Packed): Parcel[] {
    const { store, isOver } = this.#runtime;
    const owed = new Map(store.outbox().map(({ request, outcome }) => [request.id, outcome]));
    return packed.flatMap(([{ request, outcome }, parcel]) => {
      if (isOver || owed.get(request.id) !== outcome) return [];
      store.markInFlight(request.id);
      return [parcel];
    });
  }

  async #send(owed: RequestState[], mayResume: boolean): Promise<void> {
    const { pi, ctx, store } = this.#runtime;
    if (owed.length === 0) return;
    const packed = await this.#pack(owed);
    if (this.#runtime.isOver) return;
    if (!ctx.isIdle() || (mayResume && this.#comingPrompts > 0)) return this.#schedule(POLL_MS);
    const parcels = this.#claim(packed);
    if (parcels.length === 0) return;
    const items = packed.flatMap(([item, parcel]) => (parcels.includes(parcel) ? [item] : []));
    const isNews = items.some((item) => isWorthARun(item) && !this.#quiet.has(item.request.id));
    const resumes = mayResume && isNews && !this.#isStopped;
    for (const { request } of items) this.#quiet.add(request.id);
    try {
      appendWhole(ctx.sessionManager.getSessionFile(), () => {
        for (const parcel of parcels) pi.sendMessage(parcel, { triggerTurn: resumes && parcel === parcels.at(-1) });
      });
    } catch (error) {
      store.reconcile();
      throw error;
    }
    if (resumes) return;
    store.reconcile();
    if (mayResume && this.#hold(items)) this.#runtime.tell("Saved. The model gets this with your next message.");
  }
}

// Carries outcomes that no call waits for to the model. Pi's own queue is not used: Esc empties it without a word.

import type {
  BoundaryResult,
  BoundaryState,
  CustomMessageEntryDraft,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import type { Asker } from "../../../asking/asker.ts";
import { isOwnMessage } from "../../../asking/outbox.ts";
import { withId } from "../../../core/result.ts";
import { messageOf } from "../../../core/stops/answers.ts";
import { errorText } from "../../../core/text.ts";
import type { Result } from "../../../core/types.ts";
import { endingText } from "../../../inbox/words.ts";
import { replay } from "../../../store/replay.ts";
import type { RequestState } from "../../../store/requests.ts";
import { MESSAGE_TYPE, readBranch } from "../branch/read.ts";
import { appendWhole } from "../branch/session-file.ts";
import type { Runtime } from "../runtime.ts";
import type { PackedResult } from "./pictures.ts";

/** Pi has no event for the end of being busy with something other than a run, such as compacting. */
const POLL_MS = 100;

type Parcel = Omit<CustomMessageEntryDraft, "content"> & PackedResult;
type Packed = [item: RequestState, parcel: Parcel][];

interface CourierHost extends Pick<Runtime, "isRunning" | "isOver" | "isHeadless" | "tell"> {
  readonly asker: Asker;
  readonly pi: Pick<ExtensionAPI, "sendMessage" | "sendUserMessage">;
  readonly ctx: Pick<ExtensionContext, "isIdle" | "signal" | "sessionManager">;
}

/** Sends a result as the person's own message. During a run, that steers it. */
export function sendAsPerson(pi: CourierHost["pi"], { details, content }: PackedResult, isLate = false): void {
  pi.sendUserMessage([{ type: "text", text: messageOf(details, isLate) }, ...content.slice(1)], { deliverAs: "steer" });
}

export class Courier {
  readonly #host: CourierHost;
  readonly #packResult: (result: Result) => Promise<PackedResult>;
  #timer?: NodeJS.Timeout;
  #comingPrompts = 0;
  /** No run may start until every extension has had its session start. */
  #isReady = false;

  constructor(host: CourierHost, pack: (result: Result) => Promise<PackedResult>) {
    this.#host = host;
    this.#packResult = pack;
    const { store, outbox } = host.asker;
    outbox.resume();
    store.subscribe((change) => {
      if (change.type === "restored") outbox.resume();
      else if (change.type !== "settled" && change.type !== "queued") return;
      else this.#tellIfHeld(store.get(change.id));
      this.#schedule(0);
    });
  }

  /** At the end of a turn, outcomes join the branch, and the model goes on with them. */
  async atBoundary(event: BoundaryState): Promise<BoundaryResult | undefined> {
    if (event.outcome !== "completed" || this.#host.ctx.signal?.aborted) return undefined;
    const parcels = this.#claim(await this.#pack(this.#results()));
    return parcels.length > 0 ? { entries: [...event.entries, ...parcels], continue: true } : undefined;
  }

  onReady(): void {
    this.#isReady = true;
    this.#schedule(0);
  }

  onRunStart(): void {
    this.#host.asker.outbox.resume();
  }

  /** After the person has stopped a run, no answer starts another. */
  onSettled(aborted: boolean): void {
    this.#reconcile();
    if (aborted) this.#host.asker.outbox.pause();
    this.#schedule(0);
  }

  /**
   * Puts what waits on the branch, as a prompt is about to start a run. `collect` may settle more requests first. No
   * outcome starts a run meanwhile, since Pi would then refuse the prompt.
   */
  async beforePrompt(collect?: () => Promise<void>): Promise<void> {
    const { ctx, asker } = this.#host;
    this.#comingPrompts++;
    try {
      asker.outbox.resume();
      await collect?.();
      if (!ctx.isIdle()) return;
      this.#reconcile();
      await this.#send(false).catch((error) => this.#warn(error));
    } finally {
      this.#comingPrompts--;
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** A held answer has no row in the transcript until it goes. */
  #tellIfHeld(item: RequestState | undefined): void {
    if (!item?.queued || !item.outcome || item.outcome.status === "cancelled") return;
    const said = endingText(item.request, item.draft, item.outcome);
    this.#host.tell(`${said}\nThe model gets this with your next message. Until then, /inbox can take it back.`);
  }

  /** What waits, less the answers to /ask, which go as the person's own message. */
  #results(): RequestState[] {
    return this.#host.asker.outbox.waiting().filter((item) => !isOwnMessage(item));
  }

  /** Checks outcomes in flight against the branch. Only while no run goes on is one that is missing there lost. */
  #reconcile(): void {
    const { ctx, asker } = this.#host;
    const { store, outbox } = asker;
    const inFlight = outbox.list("in flight");
    if (inFlight.length === 0) return;
    store.save();
    const { items } = replay(readBranch(ctx.sessionManager.getBranch()));
    for (const item of inFlight) {
      const { id } = item.request;
      if (items.get(id)?.delivered) outbox.confirm(id, true);
      // The delivery of an outcome that the journal lacks cannot show there yet.
      else if (!isOwnMessage(item) && store.hasRecorded(id)) outbox.giveBack(id);
    }
  }

  #schedule(ms: number): void {
    clearTimeout(this.#timer);
    // A headless run has ended or is about to be prompted, and neither may be raced.
    if (!this.#isReady || this.#host.isOver || this.#host.isHeadless) return;
    this.#timer = setTimeout(() => this.#deliver().catch((error) => this.#warn(error)), ms);
  }

  #warn(error: unknown): void {
    this.#host.tell(`An answer could not be sent yet: ${errorText(error)}`, "warning");
  }

  async #deliver(): Promise<void> {
    const { ctx, pi, asker, isRunning } = this.#host;
    const owed = asker.outbox.list("owed");
    if (owed.length === 0) return;
    if (this.#comingPrompts > 0 || (!ctx.isIdle() && !isRunning)) return this.#schedule(POLL_MS);
    const own = owed.filter(isOwnMessage);
    if (ctx.isIdle()) await this.#send(own.length === 0);
    for (const parcel of this.#claim(await this.#pack(own))) sendAsPerson(pi, parcel);
  }

  async #pack(items: RequestState[]): Promise<Packed> {
    const packed: Packed = [];
    for (const item of items) {
      const result = await this.#packResult(withId(this.#host.asker.outbox.lateResult(item), item.request.id));
      packed.push([item, { type: "custom_message", customType: MESSAGE_TYPE, display: true, ...result }]);
    }
    return packed;
  }

  /**
   * The parcels that still wait, which the caller must hand to Pi at once. Reading pictures takes a while, and
   * meanwhile another delivery may have taken an outcome, the person may have changed it, or the branch may have moved.
   */
  #claim(packed: Packed): Parcel[] {
    const { asker, isOver } = this.#host;
    const waiting = new Map(asker.outbox.waiting().map(({ request, outcome }) => [request.id, outcome]));
    return packed.flatMap(([{ request, outcome }, parcel]) => {
      if (isOver || waiting.get(request.id) !== outcome) return [];
      asker.outbox.take(request.id);
      return [parcel];
    });
  }

  /** Puts the results that wait on the branch of an idle session. With `resumes`, that starts a run. */
  async #send(resumes: boolean): Promise<void> {
    const { pi, ctx } = this.#host;
    const packed = await this.#pack(this.#results());
    if (packed.length === 0 || this.#host.isOver) return;
    if (!ctx.isIdle() || (resumes && this.#comingPrompts > 0)) return this.#schedule(POLL_MS);
    const parcels = this.#claim(packed);
    try {
      appendWhole(ctx.sessionManager.getSessionFile(), () => {
        for (const parcel of parcels) pi.sendMessage(parcel, { triggerTurn: resumes && parcel === parcels.at(-1) });
      });
    } catch (error) {
      this.#reconcile();
      throw error;
    }
    if (!resumes) this.#reconcile();
  }
}

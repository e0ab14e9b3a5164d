// The inbox as a Pi with an interface follows it. A guest is another session's request that this Pi's surfaces show:
// one that a subagent waits on, or one that the person chose.

import type { SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { queuedText } from "../../../core/endings.ts";
import { sourceText } from "../../../core/source.ts";
import { plural } from "../../../core/text.ts";
import type { Draft, Outcome, Source, Submitted } from "../../../core/types.ts";
import type { Assumptions } from "../../../inbox/format.ts";
import { endingText, sentText, summaryOf, unsentLines } from "../../../inbox/words.ts";
import { JoinedInbox } from "../../../links/joined.ts";
import { type Change, followUpOf, type RequestState, type Submission } from "../../../store/requests.ts";
import { thisProcess } from "../../../system/process.ts";
import { ancestorsOf } from "../branch/journal.ts";
import { becomeParent } from "../headless/parent.ts";
import type { Runtime } from "../runtime.ts";

/** A killed asker makes no file event, so while there is a guest its asker is looked at this often. */
const LOOK_EVERY_MS = 1000;

interface ViewerHost {
  onGuest(change: Change): void;
  /** `elsewhere` may have changed. */
  onElsewhere(): void;
}

export class Viewer {
  readonly inbox: JoinedInbox;
  /** What is wrong with the folder or its files. /inbox tells it, so that it does not greet every start. */
  readonly problems: string[] = [];
  readonly #runtime: Runtime;
  readonly #host: ViewerHost;
  readonly #guests = new Set<string>();
  readonly #chosen = new Set<string>();
  /** Guests whose answer from here is on its way. Its sender says what came of it. */
  readonly #sending = new Set<string>();
  readonly #stops: (() => void)[] = [];
  #elsewhere?: RequestState[];
  #lastSent?: string;
  #timer?: NodeJS.Timeout;
  #afterKeys?: NodeJS.Timeout;

  constructor(runtime: Runtime, host: ViewerHost) {
    this.#runtime = runtime;
    this.#host = host;
    const session = runtime.ctx.sessionManager.getSessionId();
    this.inbox = new JoinedInbox({
      data: runtime.paths.data,
      settings: runtime.settings,
      except: session,
      parent: {
        session,
        ancestors: () => ancestorsOf(runtime.ctx.sessionManager.getHeader()),
        take: (assumptions) => this.#record(assumptions),
      },
      warn: (problem) => this.problems.push(problem),
    });
  }

  start(): void {
    const { ctx, paths, tell } = this.#runtime;
    this.#stops.push(
      this.inbox.subscribe((change) => this.#onChange(change)),
      ctx.ui.onTerminalInput(() => void this.#lookAfterKeys()),
      becomeParent(paths.data, ctx.sessionManager.getSessionId(), tell),
    );
    this.inbox.watch();
  }

  /** A subagent in this process ends with the session, and reports nothing. */
  keepUnsent(): void {
    for (const item of this.guests()) if (this.inbox.isOwnedHere(item.request.id)) this.#keepUnsent(item);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    clearInterval(this.#timer);
    clearTimeout(this.#afterKeys);
    this.inbox.close();
  }

  /** Mentions what the session that this one replaces has left open, or else what is open in this folder. */
  greet(event: SessionStartEvent | undefined): void {
    const { ctx, tell, isOver } = this.#runtime;
    if (isOver || event?.reason === "reload") return;
    const askers = this.elsewhere().map(({ request }) => this.inbox.askerOf(request.id));
    const left = askers.filter((asker) => asker?.file && asker.file === event?.previousSessionFile).length;
    const here = askers.filter((asker) => asker?.cwd === ctx.cwd).length;
    if (left > 0) tell(`The session that you left has ${plural(left, "open question")}. Answer in /inbox.`);
    else if (here > 0) tell(`This folder has ${plural(here, "open question")} from elsewhere. Answer in /inbox.`);
  }

  guests(): RequestState[] {
    return [...this.#guests].flatMap((id) => this.inbox.getOpen(id) ?? []);
  }

  /** The open requests of other sessions, less those from this Pi's subagents and from sessions that are missing. */
  elsewhere(): RequestState[] {
    this.#elsewhere ??= this.inbox
      .open()
      .filter(({ request, source, chat }) => chat && !source?.missing && !this.isFromSubagent(request.id));
    return this.#elsewhere;
  }

  /** From when a subagent of this Pi begins to wait, for as long as it runs: until then an answer still reaches it. */
  isFromSubagent(id: string): boolean {
    const { inbox } = this;
    if (inbox.askerOf(id)?.parent !== thisProcess()) return false;
    return inbox.isAwaited(id) || (this.#guests.has(id) && inbox.get(id)?.source?.running === true);
  }

  /** Makes a request a guest until `show` has resolved, or else until it ends. */
  async visit(id: string, show: () => Promise<void> | undefined): Promise<void> {
    this.#chosen.add(id);
    this.#review(id);
    const closed = show();
    if (!closed) return;
    await closed;
    this.#chosen.delete(id);
    if (!this.#runtime.isOver && this.#guests.has(id) && !this.isFromSubagent(id)) this.#seeOff(id);
  }

  /** Submits, and tells the person what came of it. The surface itself shows a refusal of a request that stays open. */
  async submit(id: string, submission: Submission): Promise<Submitted> {
    this.#sending.add(id);
    const submitted = await this.inbox.submit(id, submission);
    this.#sending.delete(id);
    const item = this.inbox.get(id);
    if (!item) return submitted;
    const { tell } = this.#runtime;
    const to = this.inbox.labelOf(id);
    if (submitted.state === "sent") tell(sentText(item, to));
    else if (submitted.state === "queued") tell(`Queued for ${to}. ${queuedText(submitted)}`);
    else if (item.outcome) this.#tellEnding(item);
    // A window goes on to the reply by itself.
    this.#lastSent = submitted.state === "refused" || submission.via === "window" ? undefined : id;
    this.#inviteFollowUp();
    return submitted;
  }

  /** After an Ask back, the model's reply comes up as a question of this session would. */
  #inviteFollowUp(): void {
    const id = this.#lastSent && followUpOf(this.inbox, this.#lastSent)?.request.id;
    if (!id) return;
    this.#lastSent = undefined;
    if (this.#guests.has(id)) return;
    this.#chosen.add(id);
    this.#review(id);
    this.#host.onGuest({ type: "asked", id });
  }

  /** A deleted session makes no file event either. An idle Pi does not look for that: only one that is being used. */
  #lookAfterKeys(): void {
    clearTimeout(this.#afterKeys);
    if (this.elsewhere().length > 0) this.#afterKeys = setTimeout(() => this.inbox.refresh(), LOOK_EVERY_MS).unref();
  }

  #onChange(change: Change): void {
    if (change.type === "edited") {
      if (this.#guests.has(change.id)) this.#host.onGuest(change);
      return;
    }
    const all = (): string[] => [...this.#guests, ...this.inbox.open().map(({ request }) => request.id)];
    for (const id of change.type === "restored" ? all() : [change.id]) this.#review(id);
    if (change.type === "asked") this.#inviteFollowUp();
    this.#elsewhere = undefined;
    this.#host.onElsewhere();
  }

  /** Tells the surfaces if the request has become a guest, or has ceased to be one. */
  #review(id: string): void {
    const item = this.inbox.get(id);
    const isGuest = item !== undefined && !item.outcome && (this.#chosen.has(id) || this.isFromSubagent(id));
    if (isGuest === this.#guests.has(id)) return;
    if (isGuest) {
      this.#guests.add(id);
      this.#timer ??= setInterval(() => this.inbox.refresh(), LOOK_EVERY_MS).unref();
      // What the person chose is shown at once, and must not be announced as a question that has arrived.
      if (!this.#chosen.has(id)) this.#host.onGuest({ type: "asked", id });
    } else {
      if (item && !this.#sending.has(id)) this.#tellEnding(item);
      const isOurs = this.inbox.askerOf(id)?.parent === thisProcess();
      if (isOurs && item?.outcome?.status === "withdrawn" && item.outcome.via !== "nobody") this.#keepUnsent(item);
      this.#seeOff(id);
    }
  }

  #seeOff(id: string): void {
    this.#guests.delete(id);
    this.#chosen.delete(id);
    if (this.#guests.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    this.#host.onGuest({ type: "settled", id });
  }

  /** Another session's request has no row in this transcript, so what was typed for it is shown here. */
  #tellEnding({
    request,
    draft,
    outcome,
    source,
  }: Pick<RequestState, "request" | "draft" | "outcome" | "source">): void {
    const how = outcome
      ? endingText(request, draft, outcome)
      : "The agent no longer waits, and /inbox keeps the question.";
    const lines = unsentLines({ request, draft, outcome });
    const text = [`${sourceText(source as Source)}: “${summaryOf(request)}” ${how}`, ...lines].join("\n");
    // Pi's next piece of information would replace this one, and a warning stays.
    this.#runtime.tell(text, lines.length > 0 ? "warning" : "info");
  }

  /** A subagent's assumptions become this session's, so /decisions lists them and a correction reaches this model. */
  #record({ request, source: from, parent, draft }: Assumptions): void {
    const source = { ...from, running: false };
    const outcome = { status: "assumed", via: "subagent" } as const;
    this.#adopt({ request, source, draft }, outcome);
    // The parent saw the question end, unless it had ended itself.
    if (draft && parent !== thisProcess()) this.#tellEnding({ request, draft, outcome, source });
  }

  /** What was typed for a subagent that has stopped stays in this session, where /decisions shows it. */
  #keepUnsent(item: RequestState): void {
    const outcome = { status: "withdrawn", via: "subagent" } as const;
    if (unsentLines({ ...item, outcome }).length > 0) this.#adopt(item, outcome);
  }

  #adopt(
    { request, source, draft }: Pick<RequestState, "request" | "source"> & { draft?: Draft },
    outcome: Outcome,
  ): void {
    const title = [sourceText(source as Source), request.title].filter(Boolean).join(": ");
    const copyOf = { id: request.id, askedAt: request.askedAt, title: request.title ?? "" };
    this.#runtime.store.add({ ...request, title, copyOf }, { draft, outcome });
  }
}

// Keeps the project's record in step with one session's store, and looks up what was chosen before.

import { attempt } from "../core/attempt.ts";
import { isPinned } from "../core/earlier.ts";
import { isEqual } from "../core/json.ts";
import { isReplyBox } from "../core/prose/index.ts";
import { answersOf } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import { errorText } from "../core/text.ts";
import type { Earlier, Form, Origin, Question } from "../core/types.ts";
import type { Recorded } from "../decisions/format.ts";
import { allRecords, type DecisionRecord, holdsPin, recordOf } from "../decisions/record.ts";
import type { Who } from "../inbox/format.ts";
import { isForModel } from "../store/audience.ts";
import { type Decision, decisionsOf } from "../store/decisions.ts";
import type { Change, RequestState } from "../store/requests.ts";
import type { Store } from "../store/store.ts";
import { projectOf } from "../system/git.ts";
import { shortHash } from "../system/hash.ts";
import { askingKeys } from "./identity.ts";

export interface Keeping {
  /** Our folder in the agent directory. */
  data: string;
  /** `chat` is the client's name for the conversation, by which it finds its answers after a compaction. */
  who: Pick<Who, "agent" | "cwd"> & { chat?: string };
  settings: { readonly values: Settings };
  /** The session leaves nothing on disk, so it only reads the record. */
  isPassing?: boolean;
}

/** A fork, and a parent that has taken over a subagent's assumption, give it the same id. */
export function decisionId({ item: { request }, q }: Decision): string {
  const { id, askedAt } = request.copyOf ?? request;
  return shortHash(`${id} ${askedAt} ${q}`, 10);
}

/** Whether something was answered or assumed. A skip counts only for what was said with it. */
export function isDecided({ item: { request }, answer, remarks }: Decision): boolean {
  if (!answer || answer.unanswered || request.kind || isReplyBox(request)) return false;
  return !answer.skipped || Boolean(answer.note) || remarks.length > 0;
}

/** A subagent records its own assumptions. */
function belongsInRecord(decision: Decision): boolean {
  const isSubagents = decision.state === "assumed" && decision.last.outcome?.via === "subagent";
  return isDecided(decision) && !decision.question.secret && !isSubagents;
}

/** The id of the request that this one corrects, or else its own. */
function rootOf({ request: { id, origin } }: RequestState): string {
  return origin.kind === "revision" ? origin.of : id;
}

/** A queued answer can still be changed or taken back, so it is no decision yet. */
function standing(items: RequestState[]): Map<string, Decision> {
  const decisions = decisionsOf(items.filter(({ queued }) => !queued)).filter(belongsInRecord);
  return new Map(decisions.map((decision) => [decisionId(decision), decision]));
}

function sendsSecret(item: RequestState | undefined): boolean {
  return Boolean(item?.outcome && answersOf(item.request, item.draft, item.outcome).some((answer) => answer?.secret));
}

function asSent(item: RequestState): RequestState {
  return { ...item, queued: undefined };
}

function isSameDecision(a: Decision, b: Decision | undefined): boolean {
  const facts = (each: Decision): unknown => [
    each.last.request.id,
    each.draft.pinned,
    each.state,
    each.answer,
    each.remarks,
  ];
  return b !== undefined && isEqual(facts(a), facts(b));
}

/** The decision as the record would have it, but unmasked, unpinned and with the time of its asking. */
export function recordedOf(decision: Decision, { agent, chat = "" }: Keeping["who"], project: string): Recorded {
  const { item, last, question, state, remarks } = decision;
  const { earlier: _, ...answer } = decision.answer ?? { question: question.header };
  return {
    id: decisionId(decision),
    key: askingKeys({ ...item.request, ...item.request.copyOf, questions: [question] })[0] as string,
    question: question.question,
    answer,
    ...(remarks.length > 0 && { remarks }),
    at: last.request.askedAt,
    agent,
    project,
    session: chat,
    ...(last.outcome?.via === "agent" && { by: "agent" }),
    ...(state === "confirmed" && { confirmed: true }),
    ...(last !== item && isForModel(last) && { corrected: true }),
    pinned: false,
  };
}

/** What the person last chose, of the decisions on one question. An assumption that they never confirmed is no choice of theirs. */
function earlierOf(all: Recorded[]): Earlier | undefined {
  for (const { answer, at, by, confirmed, left } of all) {
    const assumed = confirmed ? answer.assumed : undefined;
    const { selected, text, note } = Array.isArray(assumed)
      ? { ...answer, selected: assumed }
      : { text: assumed, ...answer };
    if (!by && !left && (selected || text))
      return { selected, text, note, at, pinned: all.some(holdsPin) || undefined };
  }
  return undefined;
}

/** A record that fails is told of, and never keeps a question or an answer from going on. */
export class Keeper {
  readonly #store: Store;
  readonly #keeping: () => Keeping | undefined;
  readonly #warn: (message: string) => void;
  /** Each request with its corrections, as the record has them. */
  #seen = new Map<string, RequestState[]>();
  #hasLoaded = false;

  constructor(store: Store, keeping: () => Keeping | undefined, warn: (message: string) => void) {
    this.#store = store;
    this.#keeping = (): Keeping | undefined => {
      const given = keeping();
      return given?.settings.values.decisions ? given : undefined;
    };
    this.#warn = warn;
    store.subscribe((change) => {
      this.#onChange(change);
      if (change.type === "settled" && sendsSecret(store.get(change.id))) this.#scrub(keeping());
    });
  }

  /** The form with what was chosen before, and with whether its answers can be pinned. */
  withEarlier(form: Form, { kind }: Origin = { kind: "tool" }): Form {
    const keeping = form.kind || kind === "sample" || isReplyBox(form) ? undefined : this.#keeping();
    if (!keeping) return form;
    const record = recordOf(keeping.data, keeping.who.cwd);
    const lookUp = (): Question[] => {
      const once = record.asItIs();
      const found = askingKeys(form).map((key) => earlierOf(once.where("key", key)));
      return form.questions.map((each, q) => ({ ...each, earlier: found[q] }));
    };
    const questions = (kind !== "revision" && this.#tryTo("read", record, lookUp)) || form.questions;
    return { ...form, questions, isRecorded: !keeping.isPassing || undefined };
  }

  /**
   * Records a decision as this branch has it: one from before there was a record, or that a fork has corrected.
   * False if it is not one for the record. Throws if that fails.
   */
  adopt(decision: Decision): boolean {
    const keeping = this.#keeping();
    if (!keeping || keeping.isPassing || !belongsInRecord(decision) || decision.last.queued) return false;
    const record = recordOf(keeping.data, keeping.who.cwd);
    const recorded = this.#recorded(decision, keeping);
    if (!record.has(recorded)) record.put(recorded);
    return true;
  }

  #onChange(change: Change): void {
    if (change.type === "edited" || change.type === "waiting") return;
    if (change.type !== "restored") {
      const item = this.#store.get(change.id);
      if (!item) return;
      const root = rootOf(item);
      const family = this.#store.all().filter((each) => rootOf(each) === root);
      const before = this.#seen.get(root) ?? [];
      this.#seen.set(root, family);
      this.#write(before, family, false);
      return;
    }
    const [before, now] = [[...this.#seen.values()].flat(), this.#store.all()];
    this.#seen = Map.groupBy(now, rootOf);
    if (this.#hasLoaded) this.#write(before, now, true);
    // An earlier process recorded what a session starts with, and perhaps an answer that it then failed to deliver.
    else if (now.some(({ queued }) => queued)) this.#write(now.map(asSent), now, true);
    this.#hasLoaded = true;
  }

  /** The secret may have been typed into an ordinary answer before, in any project. */
  #scrub(keeping: Keeping | undefined): void {
    for (const record of (keeping && attempt(() => allRecords(keeping.data))) ?? [])
      this.#tryTo("written", record, () => record.scrub());
  }

  /** With `isMove`, the branch has changed and nobody has answered anything. */
  #write(oldItems: RequestState[], items: RequestState[], isMove: boolean): void {
    const [before, now] = [standing(oldItems), standing(items)];
    const changed = [...now].filter(([id, decision]) => !isSameDecision(decision, before.get(id)));
    const gone = [...before].filter(([id]) => !now.has(id));
    const keeping = changed.length + gone.length > 0 ? this.#keeping() : undefined;
    if (!keeping || keeping.isPassing) return;
    const record = recordOf(keeping.data, keeping.who.cwd);
    this.#tryTo("written", record, () => {
      for (const [id, { item }] of gone) {
        const wasLeft = (item.delivered || isMove) && !this.#store.get(item.request.id)?.outcome;
        if (!wasLeft) record.remove(id);
        else for (const old of record.where("id", id)) record.put({ ...old, left: true });
      }
      for (const [, decision] of changed) {
        if (isMove) record.put(this.#recorded(decision, keeping));
        else this.#putAnswer(record, decision, keeping);
      }
    });
  }

  /** Only the person's own answer takes a pin. */
  #putAnswer(record: DecisionRecord, decision: Decision, keeping: Keeping): void {
    const { question, draft } = decision;
    const recorded = { ...this.#recorded(decision, keeping), at: new Date().toISOString() };
    if (recorded.answer.assumed) record.put(recorded);
    else if (recorded.by) record.put(recorded, false);
    else {
      record.put(recorded, isPinned(question, draft) || draft.pinned);
      if (!question.earlier?.pinned) return;
      for (const { id, pinned } of record.where("key", recorded.key))
        if (pinned && id !== recorded.id) record.pin(id, false);
    }
  }

  #recorded(decision: Decision, { who }: Keeping): Recorded {
    return recordedOf(decision, who, projectOf(who.cwd));
  }

  #tryTo<Value>(what: "read" | "written", record: DecisionRecord, task: () => Value): Value | undefined {
    try {
      return task();
    } catch (error) {
      this.#warn(`The record of decisions, ${record.path}, cannot be ${what}: ${errorText(error)}.`);
      return undefined;
    }
  }
}

// Asking from a run that has no interface: through the inbox where someone may answer, and else with nobody there.

import { carryOver } from "../../../asking/carry.ts";
import { returnedAfter } from "../../../asking/dialect.ts";
import { headline } from "../../../core/background.ts";
import { answerText, assumption, pendingResult, resultOf } from "../../../core/result.ts";
import { brief, errorText, plural } from "../../../core/text.ts";
import type { Form, Outcome, Question, Result } from "../../../core/types.ts";
import { reportAssumptions } from "../../../inbox/assumptions.ts";
import type { RequestState } from "../../../store/requests.ts";
import { questionAsText } from "../file/format.ts";
import { PENDING_FILE } from "../file/index.ts";
import type { PendingFile } from "../file/pending.ts";
import { type Publishing, whoAsks } from "../inbox/publishing.ts";
import type { Runtime } from "../runtime.ts";
import { findParent, type Parent, runningParent } from "./parent.ts";
import { type Patience, waitInInbox } from "./waiting.ts";

const ASSUMED: Outcome = { status: "assumed", via: "nobody" };
const STOPPED: Outcome = { status: "withdrawn", via: "subagent" };
/** Ends a request whose questions go on as two: the assumed and the filed. */
const SPLIT: Outcome = { status: "withdrawn", via: "nobody" };

/** Where a headless run's questions can go. */
export interface Outlets {
  file: PendingFile;
  publishing: Publishing;
}

/** Undefined unless this run is a subagent that may wait. */
function patienceOf({ pi, paths, settings }: Runtime): Patience | undefined {
  const { headless, subagentWait: seconds } = settings.values;
  const mayWait = headless === "auto" && pi.getFlag("ask-headless") === undefined && seconds > 0;
  const parent = mayWait ? runningParent(paths.data) : undefined;
  return parent ? { parent, seconds } : undefined;
}

function assumedOf({ ctx, settings }: Runtime, { questions }: Form): Question[] {
  // Without a session file there is nothing to come back to.
  const policy = ctx.sessionManager.getSessionFile() ? settings.values.headless : "assume";
  return questions.filter(({ guess }) => policy === "assume" || (policy !== "file" && guess));
}

/** A call as it stands when nobody has answered. */
interface Unanswered {
  form: Form;
  callId: string;
  /** As it was when the call began. A parent in the same process may have changed its session since. */
  parent?: Parent;
  /** The open request of a wait. It stays the same request unless its questions go two ways. */
  waited?: RequestState;
}

/** Says on stderr, and to the parent, what was assumed. */
async function announce(
  runtime: Runtime,
  { parent, waited }: Unanswered,
  { request, draft }: RequestState,
): Promise<Result> {
  const result = resultOf(request, draft, ASSUMED);
  for (const answer of result.answers ?? []) {
    const assumed = answer.unanswered ? "is left to the model" : `is assumed: ${brief(answerText(answer), 400)}`;
    runtime.tell(`Nobody answered, so “${brief(answer.question, 200)}” ${assumed}`);
  }
  if (parent) {
    const { cwd, name } = whoAsks(runtime);
    reportAssumptions(runtime.paths.data, parent.session, {
      request,
      source: { agent: "subagent", cwd, name },
      parent: parent.process,
      draft: waited && carryOver(waited, request),
    });
  }
  return result;
}

/** Guesses are assumed, and the rest is filed. */
async function askNobody(runtime: Runtime, outlets: Outlets, call: Unanswered): Promise<Result> {
  const { asker, store } = runtime;
  const { callId, waited } = call;
  const form = asker.keeper.withEarlier(call.form);
  const assumed = assumedOf(runtime, form);
  const filed: Form = { ...form, questions: form.questions.filter((question) => !assumed.includes(question)) };
  const count = filed.questions.length;
  if (waited && assumed.length > 0) store.settle(waited.request.id, count === 0 ? ASSUMED : SPLIT);
  const assume = (): RequestState =>
    store.get(store.add({ ...form, questions: assumed }, { callId, outcome: ASSUMED }).id) as RequestState;
  if (count === 0) return announce(runtime, call, waited ?? assume());
  const record = assumed.length > 0 ? assume() : undefined;
  const request = asker.ask(filed, { callId, draft: waited && carryOver(waited, filed) });
  const known = [
    ...((record && (await announce(runtime, call, record)).answers) ?? []),
    ...filed.questions.flatMap((each) => (each.earlier ? assumption({ ...each, guess: undefined }) : [])),
  ];
  const answers = known.length > 0 ? { answers: known } : undefined;
  outlets.publishing.publisher().ringNow(request.id);
  try {
    await outlets.file.add(request);
  } catch (error) {
    runtime.warn(`${PENDING_FILE} cannot be written: ${errorText(error)}. Run "pi -c" to answer.`);
    return pendingResult(request, "unfiled", { ...answers, questions: filed.questions.map(questionAsText) });
  }
  runtime.tell(
    `${plural(count, "question")} saved to ${PENDING_FILE}. Fill in "answer" and run: pi -c -p "go on". Or run "pi -c" to answer in the terminal.`,
  );
  return pendingResult(request, "filed", answers);
}

/** A call with `wait: false` waits too, since the run would be over before a later answer came. */
export async function askHeadless(
  runtime: Runtime,
  outlets: Outlets,
  form: Form,
  callId: string,
  signal?: AbortSignal,
): Promise<Result> {
  const { asker, store, settings, paths, tell } = runtime;
  const call = { form, callId, parent: findParent(paths.data) };
  const patience = patienceOf(runtime);
  if (!patience && settings.values.headless !== "wait") return askNobody(runtime, outlets, call);
  const onPublished = (): void => {
    if (!patience) tell(`“${brief(headline(form), 200)}” waits for your answer: /inbox in Pi, or ask-anywhere.`);
  };
  const { publishing } = outlets;
  const { request, end } = await waitInInbox({ asker, publishing, form, callId, signal, patience, onPublished });
  // Nobody resumes a subagent that was stopped, so its question goes with it.
  if (patience && end === "interrupted" && !runtime.isOver) store.settle(request.id, STOPPED);
  const item = store.get(request.id);
  if (item?.outcome) return returnedAfter(request, item).result;
  return end ? returnedAfter(request, end).result : askNobody(runtime, outlets, { ...call, waited: item });
}

// /ask: a form for what the model asked in prose.
import { isKeyRelease, matchesKey } from "@earendil-works/pi-tui";
import { UnreadableCall } from "../../../core/call/fields.ts";
import { readCall } from "../../../core/call/read.ts";
import { hasEntries } from "../../../core/draft.ts";
import { formForMessage, isReplyBox, withMessage } from "../../../core/prose/index.ts";
import { brief, errorText } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";
import { lastMessage } from "../branch/told.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { byCommand, byModel, Cancelled } from "./converters.ts";

const MODEL_KEY = "alt+m";

function formIn(output: string): Form | undefined {
  try {
    return readCall(output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1)).form;
  } catch (error) {
    if (!(error instanceof UnreadableCall)) throw error;
    const cause = output.includes("{") ? error.problem : "it has no JSON";
    throw new Error(output.trim() ? `“${brief(output, 80)}” is no call (${cause})` : "its output was empty");
  }
}

/** The converter's form, or undefined after telling why there is none. Rejects if the person cancelled. */
async function converted(runtime: Runtime, name: string, run: Promise<string>): Promise<Form | undefined> {
  try {
    return formIn(await run);
  } catch (error) {
    if (error instanceof Cancelled) throw error;
    runtime.warn(`${name} gave no form: ${brief(errorText(error), 200)}`);
    return undefined;
  }
}

/** The way to end a session's offer of the model. A new offer ends the one before, so the key means one thing. */
const offers = new WeakMap<Runtime, () => void>();

/** While the request is open, one key hands its message to the model. */
function offerModel(runtime: Runtime, id: string, handOver: () => Promise<void>): void {
  const { ctx, store } = runtime;
  let isBusy = false;
  const stopKeys = ctx.ui.onTerminalInput((data) => {
    if (!matchesKey(data, MODEL_KEY)) return undefined;
    if (!isBusy && !isKeyRelease(data)) {
      isBusy = true;
      void handOver().finally(() => {
        isBusy = false;
      });
    }
    return { consume: true };
  });
  const stopWatching = store.subscribe(() => store.getOpen(id) || stop());
  function stop(): void {
    stopKeys();
    stopWatching();
  }
  offers.get(runtime)?.();
  offers.set(runtime, stop);
}

/** Opens a form for the message. An earlier one for it goes, unless something was entered there. */
function open(runtime: Runtime, sessionUi: SessionUi, form: Form): string {
  const { store } = runtime;
  const { id } = runtime.asker.ask(form, { origin: { kind: "prose" } });
  void sessionUi.open(id);
  for (const { request, draft } of store.open()) {
    if (request.id === id || request.origin.kind !== "prose" || request.context !== form.context) continue;
    if (hasEntries(draft)) runtime.tell("The earlier form stays open too, with what you entered in it.");
    else store.settle(request.id, { status: "withdrawn", via: "ask" });
  }
  return id;
}

/** The first form wins: the command's, the model's, the parser's. With `onlyModel`, there is none but the model's. */
async function askAbout(runtime: Runtime, sessionUi: SessionUi, message: string, onlyModel: boolean): Promise<void> {
  const command = onlyModel ? undefined : process.env.PI_ASK_USER_CLEANUP_COMMAND;
  let form: Form | undefined;
  try {
    if (command) form = await converted(runtime, "PI_ASK_USER_CLEANUP_COMMAND", byCommand(runtime, command, message));
    if (!runtime.isOver && (onlyModel || runtime.settings.values.askWithModel))
      form ??= await converted(runtime, "The model", byModel(runtime, message));
  } catch {
    // The person cancelled.
    return;
  }
  if (runtime.isOver) return;
  if (form) open(runtime, sessionUi, withMessage(form, message));
  if (form || onlyModel) return;
  const parsed = formForMessage(message);
  const id = open(runtime, sessionUi, parsed);
  if (!isReplyBox(parsed)) return;
  const hasKeys = runtime.ctx.mode === "tui";
  runtime.tell(`${hasKeys ? MODEL_KEY : "/ask model"} lets the model make the form.`);
  if (hasKeys) offerModel(runtime, id, () => askAbout(runtime, sessionUi, message, true));
}

export async function askLast(runtime: Runtime, sessionUi: SessionUi, args: string): Promise<void> {
  const message = lastMessage(runtime.ctx.sessionManager.getBranch());
  if (message === undefined) return runtime.tell("The model has not said anything yet.");
  await askAbout(runtime, sessionUi, message, args.trim() === "model");
}

import * as v from "valibot";
import { recordAnswered } from "../../../asking/answered.ts";
import { type Told, withReason } from "../../../asking/reason.ts";
import { openStop, type Stop, type StopOptions } from "../../../asking/stop.ts";
import { closingQuestion, endsByAsking } from "../../../core/prose/index.ts";
import { listsTurn, noticeForm } from "../../../core/stops/forms.ts";
import type { Draft, Form } from "../../../core/types.ts";
import { processName, whenEnded } from "../../../system/process.ts";
import { untilSignalled } from "../lifetime.ts";
import { loadSettings } from "../settings-file.ts";
import type { Hook } from "./hook.ts";
import { Rows } from "./rows.ts";

/** How much of a transcript's end is read. */
export const TAIL_BYTES = 1024 * 1024;

const EventSchema = v.looseObject({ hook_event_name: v.string() });

/** The events that later hooks have put in a mailbox. */
export function eventsIn(mailbox: string): Rows<typeof EventSchema> {
  return new Rows(mailbox, EventSchema);
}

/** Resolves once that process has ended. It keeps this one alive. */
export function endOf(pid: number): Promise<void> {
  const name = processName(pid);
  return new Promise((resolve) => (name ? whenEnded(name, resolve) : resolve()));
}

/** Resolves once the client has ended, or has told this process to. */
export function abandonment({ client }: Hook): Promise<unknown> {
  return Promise.race([endOf(client), untilSignalled()]);
}

export interface Stopped extends Told, Pick<StopOptions, "promptedAt" | "awaitsReceipt"> {
  agent: string;
  /** The subagent's name. */
  name?: string;
  /** Names the conversation, where the event's session does not. */
  chat?: string;
}

/** Publishes the form with its reason. Undefined for a notice that the `stops` setting leaves out. */
export function publish(hook: Hook, form: Form, stopped: Stopped): Stop | undefined {
  const { data, warn, projectDir } = hook;
  const { cwd, session_id: session } = hook.event;
  const { agent, name, chat = session, said, prompt, reply, ...options } = stopped;
  const settings = loadSettings(hook.agentDir);
  if (form.kind === "notice" && settings.values.stops === "off") return undefined;
  const who = { agent, name, cwd, chat };
  const reasoned = withReason(form, { data, cwd, said, prompt, reply });
  return openStop(reasoned, { ...options, settings, data, warn, who, projectDir });
}

/** Records what was answered in the client's own dialog, where the inbox had no more than a notice. */
export function recordAnswer(hook: Hook, agent: string, form: Form, draft: Draft): void {
  const who = { agent, cwd: hook.projectDir, chat: hook.event.session_id };
  recordAnswered(form, draft, { data: hook.data, who, settings: loadSettings(hook.agentDir) }, hook.warn);
}

/** Keeps a notice in the inbox until it is dismissed, the client is gone, or `ended` says how the wait ended. */
export async function showNotice(
  hook: Hook,
  form: Form,
  stopped: Stopped,
  ended: Promise<"answered" | "withdrawn">,
): Promise<void> {
  const gone = abandonment(hook).then(() => "withdrawn" as const);
  const stop = publish(hook, form, stopped);
  await stop?.endInClient(await Promise.race([ended, gone, stop.answered.then(() => "withdrawn" as const)]));
}

interface EndedTurn extends Stopped {
  said: string;
  /** Where the person can reply. */
  where: string;
  /** How a later event of the session ends the wait, if it does. */
  endAt(event: v.InferOutput<typeof EventSchema>): "answered" | "withdrawn" | undefined;
}

/** Shows a turn that has ended, if the `stops` setting lists it or it replies to an Ask back. */
export async function showTurn(hook: Hook, mailbox: string, { where, endAt, ...turn }: EndedTurn): Promise<void> {
  const { said, reply } = turn;
  if (!listsTurn(loadSettings(hook.agentDir).values.stops, said, { isAskedBack: Boolean(reply) })) return;
  const what =
    (endsByAsking(said) && closingQuestion(said)) || (reply ? "The agent has replied" : "The turn has ended");
  const form = noticeForm({ what, where, context: reply ?? said });
  await showNotice(hook, form, turn, eventsIn(mailbox).first(endAt));
}

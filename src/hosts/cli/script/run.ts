import { type Dialect, serve } from "../../../asking/dialect.ts";
import { openFileSession } from "../../../asking/file-session.ts";
import { withReason } from "../../../asking/reason.ts";
import type { Call } from "../../../core/call/read.ts";
import { plural } from "../../../core/text.ts";
import type { Outcome, Request, Result } from "../../../core/types.ts";
import { expireSecrets } from "../../../secrets/files.ts";
import { agentMark } from "../../../system/agent-marks.ts";
import { isInForeground } from "../../../system/process.ts";
import { withContextFile } from "../../shared/context-file.ts";
import { stayAlive, untilSignalled } from "../../shared/lifetime.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { type Context, jsonText, secondsOf, UsageError, warn } from "../command.ts";

export const SCRIPT_OPTIONS = {
  context: { type: "string" },
  timeout: { type: "string" },
  key: { type: "string" },
} as const;

const NOT_ANSWERED = 3;
const LONGEST_TIMEOUT = 2_000_000;
const WITHDRAWN: Outcome = { status: "withdrawn", via: "script" };

export function questionOf([question]: string[]): string {
  if (!question?.trim()) throw new UsageError("The question is missing.");
  return question;
}

/** A script gets no advice that is meant for a model about a request that is still open. */
const SCRIPT: Dialect<Call, Result> = {
  read: (call) => call,
  render: ([{ result }]) => (result.status === "pending" ? { status: "pending", id: result.id } : result),
};

/** An agent that runs the script in a terminal of its own must not be the one to answer there. */
function isPersonHere(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY && !agentMark() && isInForeground();
}

/** The exit status is 0 only if the result `isWanted`. */
export async function askFromScript(
  context: Context,
  { timeout, key }: { timeout?: string; key?: string },
  read: () => Call | Promise<Call>,
  isWanted: (result: Result) => boolean,
): Promise<void> {
  const { agentDir, data } = context;
  const limitMs = timeout === undefined ? undefined : secondsOf("--timeout", timeout, LONGEST_TIMEOUT) * 1000;
  if (key?.trim() === "") throw new UsageError("--key needs a name.");
  const { form: written } = await read();
  if (!written) throw new Error("The call asks nothing.");
  void expireSecrets(data);
  const cwd = process.cwd();
  const form = withReason(await withContextFile(written, cwd, data), { data, cwd });
  if (form.contextError) warn(form.contextError);
  const settings = loadSettings(agentDir, warn);
  const here = isPersonHere() ? await import("./panel.ts") : undefined;
  const names = key === undefined ? undefined : [JSON.stringify(["script", cwd]), key];
  const { asker, close } = openFileSession({ data, names, who: { agent: "script", cwd, name: key }, settings, warn });
  const stop = new AbortController();
  let signalled: number | undefined;
  let hide: (() => void) | undefined;
  void untilSignalled().then((status) => {
    signalled = status;
    stop.abort();
  });
  let isReachable = true;
  const onWaiting = ({ id }: Request): void => {
    // What an earlier run with this key asked in other words, no run asks any more.
    for (const { request } of asker.store.open()) if (request.id !== id) asker.store.settle(request.id, WITHDRAWN);
    hide = here?.showPanel(context, settings.values, asker.store, id);
    isReachable = Boolean(hide || asker.publisher?.isPublished(id));
    if (!isReachable) stop.abort();
    else if (!hide && process.stderr.isTTY)
      warn("Waiting. Answer with ask-anywhere in another terminal, or with /inbox in Pi.");
  };
  const letExit = stayAlive();
  try {
    const served = await serve(asker, SCRIPT, { form, wait: true }, { signal: stop.signal, limitMs, onWaiting });
    hide?.();
    if (!isReachable) throw new Error("Nobody could answer, so the question was not asked.");
    const isOpen = served.output.status === "pending";
    const result: Result = isOpen && !names ? { ...served.output, status: "withdrawn" } : served.output;
    if (isOpen && !signalled) warn(`Nobody answered within ${plural(Number(timeout), "second")}.`);
    if (result.by === "agent") warn("An agent answered this with --as-agent, and not a person.");
    if (result.contextChanged)
      warn(`${form.contextFile} has changed since it was shown. The answer is for the old text.`);
    const failure = await new Promise((resolve) => process.stdout.write(`${jsonText(result)}\n`, resolve));
    served.acknowledge(!failure);
    if (failure)
      throw new Error(`The result could not be printed.${names ? " The next run with this key prints it." : ""}`);
    process.exitCode = isWanted(result) ? 0 : (isOpen && signalled) || NOT_ANSWERED;
  } finally {
    letExit();
    await close();
  }
}

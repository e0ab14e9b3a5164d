// Asks from a script, and prints the result.

import { constants } from "node:os";
import { readCall } from "../../core/call/read.ts";
import { MAX_CALL_BYTES } from "../../core/limits.ts";
import type { Form, Outcome } from "../../core/types.ts";
import { expireSecrets } from "../../secrets/files.ts";
import { askAndWait, resultOfWait } from "../../store/asking.ts";
import { withContextFile } from "../shared/context-file.ts";
import { type FileSession, openFileSession } from "../shared/file-session.ts";
import { stayAlive } from "../shared/stay-alive.ts";
import { type Context, END_SIGNALS, jsonText, parse, UsageError, warn } from "./command.ts";
import { loadSettings } from "./settings.ts";
import { readStdin } from "./stdin.ts";

const WITHDRAWN: Outcome = { status: "withdrawn", via: "script" };

async function readForm(args: string[]): Promise<Form> {
  const { values, positionals } = parse(args, { option: { type: "string", multiple: true } }, 1);
  const [question] = positionals;
  if (!question?.trim()) throw new UsageError("The question is missing.");
  if (question === "-" && values.option)
    throw new UsageError("A call on stdin has its own options, so --option cannot go with it.");
  const call = question === "-" ? await readStdin("call", MAX_CALL_BYTES) : { question, options: values.option };
  if (typeof call === "string" && !call.trim()) throw new Error("The call on stdin is empty.");
  const { form } = readCall(call);
  if (!form) throw new Error("The call asks nothing.");
  return form;
}

/** A script that is told to stop no longer asks. After a kill -9 its request stays, for its next run to rejoin. */
function withdrawOnSignal({ store }: FileSession, id: string): void {
  for (const signal of END_SIGNALS) {
    process.once(signal, () => {
      if (!store.getOpen(id)) return;
      process.exitCode = 128 + constants.signals[signal];
      store.settle(id, WITHDRAWN);
    });
  }
}

async function waitAndPrint(session: FileSession, form: Form): Promise<void> {
  const { store, publisher } = session;
  const rejoins = store.open().length > 0;
  const { request, end } = askAndWait(store, form);
  const { id } = request;
  if (store.getOpen(id) && !publisher.isPublished(id)) {
    // A request of an earlier run stays, since an answer to it may be queued.
    if (!rejoins) store.settle(id, WITHDRAWN);
    throw new Error("Nobody could answer, so the question was not asked.");
  }
  withdrawOnSignal(session, id);
  if (store.getOpen(id) && process.stderr.isTTY)
    warn("Waiting. Answer with ask-anywhere in another terminal, or with /inbox in Pi.");
  const letExit = stayAlive();
  const result = resultOfWait(request, await end);
  letExit();
  const failure = await new Promise((resolve) => process.stdout.write(`${jsonText(result)}\n`, resolve));
  if (failure) throw new Error("The result could not be printed. It is kept, and the same call prints it.");
  store.markDelivered(id);
}

export async function run({ args, agentDir, data }: Context): Promise<void> {
  const form = await readForm(args);
  void expireSecrets(data);
  const cwd = process.cwd();
  const shown = await withContextFile(form, cwd, data);
  if (shown.contextError) warn(shown.contextError);
  const session = openFileSession({
    data,
    key: JSON.stringify(["script", cwd, shown]),
    asker: { agent: "script", cwd },
    settings: await loadSettings(agentDir),
    warn,
  });
  try {
    await waitAndPrint(session, shown);
  } finally {
    await session.close();
  }
}

// The guided pass's last step: a real question in the inbox, which rings, and is answered here or anywhere else.
import { log, select } from "@clack/prompts";
import { openFileSession } from "../../../../asking/file-session.ts";
import { readCall } from "../../../../core/call/read.ts";
import { emptyDraft, withAnswer } from "../../../../core/draft.ts";
import type { Form } from "../../../../core/types.ts";
import { loadSettings } from "../../../shared/settings-file.ts";
import { type Context, warn } from "../../command.ts";
import { fail, Quit } from "./prompt.ts";

const CALL = { question: "Does this test question reach you?", options: ["Yes", "No"] };

export async function askTestQuestion({ agentDir, data }: Context): Promise<void> {
  const who = { agent: "setup", cwd: process.cwd() };
  const settings = { values: { ...loadSettings(agentDir, warn).values, decisions: false } };
  const { asker, close } = openFileSession({ data, who, settings, warn: fail });
  try {
    const { request, end } = asker.askAndWait(readCall(CALL).form as Form);
    asker.publisher?.ringNow(request.id);
    log.info("A test question is in the inbox. Answer it here, or wherever you will answer your agents.");
    const elsewhere = new AbortController();
    void end.then(() => elsewhere.abort());
    const options = CALL.options.map((label, value) => ({ label, value }));
    const pick = await select({ message: CALL.question, options, signal: elsewhere.signal });
    if (typeof pick === "number") {
      const replacement = withAnswer(emptyDraft(request), 0, { picks: [pick], state: "confirmed" });
      await asker.store.submit(request.id, { intent: "send", via: "terminal", replacement });
    }
    const item = asker.store.get(request.id);
    if (!item?.outcome) throw new Quit();
    const { outcome, draft } = item;
    const isYes = outcome.status === "answered" && (outcome.replacement ?? draft).answers[0]?.picks?.[0] === 0;
    if (isYes) log.success(`Your “Yes” has arrived, by way of the ${outcome.via}.`);
    else log.warn("The answer was not “Yes”. If the question did not reach you, ask-anywhere doctor says why.");
  } finally {
    await close();
  }
}

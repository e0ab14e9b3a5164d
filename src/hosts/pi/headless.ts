// Asking with nobody there.
import { pendingResult, resultOf } from "../../core/result.ts";
import { errorText, plural } from "../../core/text.ts";
import type { Form, Outcome, Result } from "../../core/types.ts";
import { questionAsText } from "./file/format.ts";
import { PENDING_FILE } from "./file/index.ts";
import type { PendingFile } from "./pending-file.ts";
import type { Runtime } from "./runtime.ts";

const ASSUMED: Outcome = { status: "assumed", via: "nobody" };

/** Never waits: guesses are assumed, and the rest is filed. */
export async function askNobody(runtime: Runtime, file: PendingFile, form: Form, callId: string): Promise<Result> {
  const { store, settings, ctx } = runtime;
  // Without a session file there is nothing to come back to.
  const policy = ctx.sessionManager.getSessionFile() ? settings.values.headless : "assume";
  const assumed = form.questions.filter(({ guess }) => policy === "assume" || (policy === "auto" && guess));
  const filed = form.questions.filter((question) => !assumed.includes(question));
  const record = assumed.length > 0 ? store.record({ ...form, questions: assumed }, ASSUMED, callId) : undefined;
  const assumptions = record && resultOf(record.request, record.draft, ASSUMED);
  if (assumptions && filed.length === 0) return assumptions;
  const request = store.ask({ ...form, questions: filed }, { callId });
  const answers = assumptions && { answers: assumptions.answers };
  try {
    await file.add(request);
  } catch (error) {
    runtime.tell(`${PENDING_FILE} cannot be written: ${errorText(error)}. Run "pi -c" to answer.`, "warning");
    return pendingResult(request.id, "unfiled", { ...answers, questions: filed.map(questionAsText) });
  }
  runtime.tell(
    `${plural(filed.length, "question")} saved to ${PENDING_FILE}. Fill in "answer" and run: pi -c -p "go on". Or run "pi -c" to answer in the terminal.`,
  );
  return pendingResult(request.id, "filed", answers);
}

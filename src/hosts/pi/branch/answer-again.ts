// In /tree, the row of an ask_user call is its result. Pi goes to just after that, where the question is still answered.

import { TOOL_NAME } from "../../../core/declaration.ts";
import { plainText } from "../../../core/inline.ts";
import { answersOf, answerText } from "../../../core/result.ts";
import { brief } from "../../../core/text.ts";
import { isForModel } from "../../../store/audience.ts";
import type { Runtime } from "../runtime.ts";
import { type Moves, requestOfCall } from "./moves.ts";

const AGAIN = "Answer again";

/** If the entry is a call's result, offers to reopen its request. Resolves to whether it was reopened. */
export async function offerToAnswerAgain(
  runtime: Pick<Runtime, "ctx" | "dialogs" | "store" | "isOver">,
  moves: Moves,
  entryId: string,
): Promise<boolean> {
  const { ctx, store } = runtime;
  const entry = ctx.sessionManager.getEntry(entryId);
  const message = entry?.type === "message" ? entry.message : undefined;
  const item =
    message?.role === "toolResult" && message.toolName === TOOL_NAME
      ? requestOfCall(store, message.toolCallId)
      : undefined;
  if (!item?.outcome || !item.delivered || !isForModel(item)) return false;
  const { request, draft, outcome } = item;
  const answers = answersOf(request, draft, outcome).flatMap((answer) => (answer ? answerText(answer) : []));
  const keep = `Keep: ${brief(plainText(answers.join("; ")), 60) || "not answered"}`;
  const leaf = ctx.sessionManager.getLeafId();
  const choice = await runtime.dialogs.ui.select(brief(plainText(request.questions[0]?.question ?? ""), 200), [
    AGAIN,
    keep,
  ]);
  if (choice !== AGAIN || runtime.isOver || ctx.sessionManager.getLeafId() !== leaf) return false;
  moves.reopen(item);
  return true;
}

import { isDismissal } from "../core/endings.ts";
import { answersOf, answerText } from "../core/result.ts";
import type { RequestState } from "./requests.ts";

/** Whether a revision ended with another answer than the one it reopened. */
function isCorrection({ request, draft, outcome }: RequestState): boolean {
  if (request.origin.kind !== "revision" || (outcome?.status !== "answered" && outcome?.status !== "skipped"))
    return false;
  const { was } = request.origin;
  const [now] = answersOf(request, draft, outcome);
  return (
    now !== undefined && (answerText(now) !== answerText(was) || now.note !== was.note || now.skipped !== was.skipped)
  );
}

/** Whether the model is owed this outcome. It made its own assumptions and withdrawals, so it knows of those. */
export function isForModel(item: RequestState): boolean {
  const status = item.outcome?.status;
  if (!status || status === "assumed" || status === "withdrawn" || status === "handed") return false;
  if (isDismissal(item.request, item.outcome)) return false;
  switch (item.request.origin.kind) {
    case "tool":
      return true;
    case "prose":
      return status !== "cancelled";
    case "revision":
      return status === "clarify" || isCorrection(item);
    case "sample":
      return false;
  }
}

// How the inbox's requests are described, in Pi and by the command.

import { shortHeadline, withCommand } from "../core/background.ts";
import { isDismissal, unansweredText } from "../core/endings.ts";
import { answersOf, answerText } from "../core/result.ts";
import { placeText } from "../core/source.ts";
import { brief } from "../core/text.ts";
import type { Draft, Form, Outcome } from "../core/types.ts";
import { unsentTexts } from "../core/unsent.ts";
import type { RequestState } from "../store/requests.ts";
import { sentDraft } from "../store/requests.ts";

/** A request in one line of plain text: its title or first question, and how many more questions it has. */
export function summaryOf(form: Form): string {
  const more = form.questions.length - 1;
  const summary = shortHeadline(form) + (more > 0 ? ` (+${more})` : "");
  return withCommand(summary, form.command);
}

/** What came of a submission that its asker took: "Sent to shop · pi: Which database?" */
export function sentText({ request, outcome }: RequestState, asker: string): string {
  return `${isDismissal(request, outcome) ? "Dismissed for" : "Sent to"} ${asker}: ${summaryOf(request)}`;
}

/** `waiting`, or the kind of stop: an agent stands still. `open`: it works on. */
export function stateText({ request, outcome, queued, source }: RequestState, isAwaited: boolean): string {
  if (outcome && !queued) return "ended";
  if (source?.missing) return queued ? "queued, session not found" : "session not found";
  if (queued) return "queued";
  if (isAwaited) return request.kind ?? "waiting";
  return source?.running ? "open" : "not running";
}

/** What was sent and from where, for whoever comes second. */
export function endingText(form: Form, draft: Draft, outcome: Outcome): string {
  const { status, via } = outcome;
  const place = placeText(via);
  const answers = answersOf(form, draft, outcome).flatMap((answer) => (answer ? answerText(answer) : []));
  const said = brief(answers.join("; "), 400);
  switch (status) {
    case "answered":
    case "skipped":
      return `Answered from ${place}: ${said}`;
    case "clarify":
      return `Asked back from ${place}: ${brief(sentDraft({ draft, outcome }).askBack, 400)}`;
    case "cancelled":
      return `Dismissed from ${place}.`;
    case "assumed":
      return `${unansweredText({ status, via })}: ${said}`;
    case "handed":
    case "withdrawn":
      return `${unansweredText({ status, via })}.`;
  }
}

/** What was typed for a request that has ended, and did not go with it. */
export function unsentLines({
  request,
  draft,
  outcome,
}: Pick<RequestState, "request" | "draft" | "outcome">): string[] {
  return outcome ? unsentTexts(request, draft, outcome).map(({ label, text }) => `Not sent (${label}): ${text}`) : [];
}

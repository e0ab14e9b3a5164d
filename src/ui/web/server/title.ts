import { withCommand } from "../../../core/background.ts";
import { plainText } from "../../../core/inline.ts";
import { sourceText } from "../../../core/source.ts";
import { brief } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import type { PageHost } from "./host.ts";

/** What a request is about, as one line of plain text. */
export function subjectOf({ title, questions, command }: Form): string {
  const subject = questions.length > 1 && title ? title : questions[0]?.question;
  return brief(withCommand(plainText((subject ?? "").slice(0, 1000)), command), 120);
}

/** The project and the agent, or Pi and its session. */
export function askerOf({ source, request }: RequestState, { asker = "Pi", sessionName, store }: PageHost): string {
  if (source) return store.labelOf?.(request.id) || sourceText(source);
  return [asker, brief(sessionName?.() ?? "", 120)].filter(Boolean).join(" · ");
}

/** The title of the native window and of the browser's tab. */
export function titleOf(item: RequestState, host: PageHost): string {
  return [askerOf(item, host), subjectOf(item.request)].filter(Boolean).join(" · ");
}

import { plainText } from "../../../core/inline.ts";
import { sourceText } from "../../../core/source.ts";
import { brief } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";
import type { Item } from "../../../store/requests.ts";

/** What a request is about, as one line of plain text. */
export function subjectOf({ title, questions }: Form): string {
  const subject = questions.length > 1 && title ? title : questions[0]?.question;
  return brief(plainText((subject ?? "").slice(0, 1000)), 120);
}

/** The title of the native window and of the browser's tab. */
export function titleOf({ request, source }: Item, session: string | undefined): string {
  const asker = source ? [sourceText(source)] : ["Pi", session && brief(session, 120)];
  return [...asker, subjectOf(request)].filter(Boolean).join(" · ");
}

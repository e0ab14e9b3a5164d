import { plainText } from "../../../core/inline.ts";
import { brief } from "../../../core/text.ts";
import type { Form } from "../../../core/types.ts";

/** The title of the native window and of the browser's tab. */
export function titleOf({ title, questions }: Form, session: string | undefined): string {
  const subject = questions.length > 1 && title ? title : questions[0]?.question;
  return ["Pi", session, plainText(subject ?? "")].flatMap((part) => (part ? [brief(part, 120)] : [])).join(" · ");
}

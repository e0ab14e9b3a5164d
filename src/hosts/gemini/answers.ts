// Gemini CLI tells a hook what was answered in its own dialog, and that goes into the record.
import * as v from "valibot";
import type { Hook } from "../shared/hooks/hook.ts";
import { recordAnswer } from "../shared/hooks/waiting.ts";
import { draftFrom, nativeForm, partsOf } from "../shared/native.ts";
import { AGENT, QUESTION_TOOL } from "./names.ts";
import { transcriptAt } from "./transcript.ts";

const Text = v.optional(v.string());
const AnsweredSchema = v.object({
  tool_input: v.object({
    questions: v.array(
      v.object({
        question: v.string(),
        header: Text,
        options: v.optional(v.array(v.object({ label: v.string(), description: Text })), []),
        multiSelect: v.optional(v.boolean()),
      }),
    ),
  }),
  tool_response: v.object({
    llmContent: v.pipe(v.string(), v.parseJson(), v.object({ answers: v.record(v.string(), v.string()) })),
  }),
});

/** Whether the last reply that asked had several calls. Gemini CLI may give one's answer to another, which it never shows. */
function isOneOfSeveral({ event }: Hook): boolean {
  const rows = transcriptAt(event.transcript_path).next();
  const counts = rows.map(({ toolCalls }) => toolCalls.filter(({ name }) => name === QUESTION_TOOL).length);
  return (counts.findLast((count) => count > 0) ?? 0) > 1;
}

/** Throws if the dialog was dismissed, or the event is not as we know it. */
export function onAnswers(hook: Hook): void {
  const { tool_input: input, tool_response: response } = v.parse(AnsweredSchema, hook.event);
  if (isOneOfSeveral(hook)) return;
  const asked = input.questions.map(({ multiSelect, ...rest }) => ({ ...rest, multiple: multiSelect }));
  const given = asked.map((each, q) => ({ words: partsOf(each, response.llmContent.answers[q]) }));
  recordAnswer(hook, AGENT, nativeForm(asked), draftFrom(asked, given));
}

// AskUserQuestion. Claude Code keys the answers by each question's own text, and joins several labels with commas.
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import type { RequestState } from "../../store/requests.ts";
import { draftFrom, type NativeQuestion, nativeAnswers, nativeForm, partsOf } from "../shared/native.ts";
import { type Dialog, denial, type HookDecision, type ToolUse } from "./dialect.ts";
import { QUESTION_TOOL } from "./names.ts";

const Text = v.optional(v.string());
/** Strict, since a field that we do not know may change what is asked. */
const AskedSchema = v.strictObject({
  question: v.string(),
  header: v.string(),
  multiSelect: v.optional(v.boolean()),
  options: v.array(v.strictObject({ label: v.string(), description: Text, preview: Text })),
});

const ResponseSchema = v.object({
  answers: v.record(v.string(), v.union([v.string(), v.array(v.string())])),
  annotations: v.optional(v.record(v.string(), v.object({ notes: Text })), {}),
});

function decide(call: ToolUse, asked: NativeQuestion[], item: RequestState): HookDecision {
  const status = item.outcome?.status;
  if (status !== "answered" && status !== "skipped")
    return denial(item, "The user gave no answer.", `call ${QUESTION_TOOL} again; their picks are kept`);
  const given = nativeAnswers(asked, item).map((answer, q) => ({ ...answer, key: asked[q]?.question }));
  const answers = given.map(({ key, words }) => [key, words.join(", ") || "(skipped)"]);
  const annotations = given.flatMap(({ key, note }) => (note ? [[key, { notes: note }]] : []));
  const told = { answers: Object.fromEntries(answers), annotations: Object.fromEntries(annotations) };
  return { behavior: "allow", updatedInput: { ...call.tool_input, ...told } };
}

/** Throws if the call is not as we know it. */
export function questionDialog(call: ToolUse): Dialog {
  const asked = v
    .parse(v.array(AskedSchema), call.tool_input.questions)
    .map(({ multiSelect, ...rest }) => ({ ...rest, multiple: multiSelect }));
  return {
    form: nativeForm(asked),
    decide: (item) => decide(call, asked, item),
    wasAllowed: ({ response }, { updatedInput }) =>
      v.is(ResponseSchema, response) &&
      isDeepStrictEqual(v.parse(ResponseSchema, response), v.parse(ResponseSchema, updatedInput)),
    given({ response }) {
      if (!v.is(ResponseSchema, response)) return undefined;
      const { answers, annotations } = v.parse(ResponseSchema, response);
      const given = asked.map((each) => ({
        words: partsOf(each, answers[each.question]),
        note: annotations[each.question]?.notes,
      }));
      return draftFrom(asked, given);
    },
  };
}

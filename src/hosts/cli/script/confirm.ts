// `confirm`: Yes or No, from a script.
import { type Call, readCall } from "../../../core/call/read.ts";
import { type Context, parse } from "../command.ts";
import { askFromScript, questionOf, SCRIPT_OPTIONS } from "./run.ts";

export async function run(context: Context): Promise<void> {
  const { values, positionals } = parse(context.args, SCRIPT_OPTIONS, 1);
  const question = { question: questionOf(positionals), options: ["Yes", "No"], required: true, allowFreeform: false };
  const call = (): Call => readCall({ questions: [question], context: values.context });
  await askFromScript(
    context,
    values,
    call,
    // What follows a Yes would act on the file as it is now, which nobody approved.
    ({ status, answers, contextChanged }) =>
      status === "answered" && answers?.[0]?.selected?.[0] === "Yes" && !contextChanged,
  );
}

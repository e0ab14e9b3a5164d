// `ask`: any question, from a script.
import { type Call, readCall } from "../../../core/call/read.ts";
import { MAX_CALL_BYTES } from "../../../core/limits.ts";
import { type Context, parse, UsageError } from "../command.ts";
import { readStdin } from "../stdin.ts";
import { askFromScript, questionOf, SCRIPT_OPTIONS } from "./run.ts";

const OPTIONS = { ...SCRIPT_OPTIONS, option: { type: "string", multiple: true }, guess: { type: "string" } } as const;

async function callOnStdin(): Promise<Call> {
  const text = await readStdin("call", MAX_CALL_BYTES);
  if (!text.trim()) throw new Error("The call on stdin is empty.");
  return readCall(text);
}

export async function run(context: Context): Promise<void> {
  const { values, positionals } = parse(context.args, OPTIONS, 1);
  const question = questionOf(positionals);
  const { option: options, guess } = values;
  const beside = (["option", "guess", "context"] as const).find((name) => values[name] !== undefined);
  if (question === "-" && beside) throw new UsageError(`A call on stdin is whole, so --${beside} cannot go with it.`);
  const call = (): Call | Promise<Call> =>
    question === "-" ? callOnStdin() : readCall({ questions: [{ question, options, guess }], context: values.context });
  await askFromScript(context, values, call, ({ status }) => status === "answered");
}

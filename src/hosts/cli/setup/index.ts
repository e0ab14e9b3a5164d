// `setup`: the guided pass, or one name.
import { type Context, FLAG, parse, UsageError, warn } from "../command.ts";
import { planAll, planFor } from "./plan.ts";
import { review } from "./review.ts";
import { TARGETS } from "./targets.ts";

export async function run(context: Context): Promise<void> {
  const flags = { yes: { ...FLAG, short: "y" }, remove: FLAG, approvals: FLAG, mcp: FLAG } as const;
  const { values, positionals } = parse(context.args, flags, 1);
  const [[name], { yes, remove, ...options }] = [positionals, values];
  const [option] = Object.keys(options);
  if (remove && option) throw new UsageError(`--remove takes out all of NAME, so --${option} cannot go with it.`);
  if (name !== undefined || remove || option) {
    if (!name || !Object.hasOwn(TARGETS, name))
      throw new UsageError(`NAME must be one of: ${Object.keys(TARGETS).join(", ")}.`);
    return review([await planFor(name, context, remove ? "remove" : options)], yes);
  }
  if (!yes && process.stdin.isTTY && process.stdout.isTTY) return (await import("./guided/index.ts")).guide(context);
  const { plans, failures } = await planAll(context, {});
  for (const failure of failures) warn(failure);
  if (failures.length > 0) process.exitCode = 1;
  await review(plans, yes);
}

// `uninstall`: takes out all that `setup` put in, and ends the background server.
import { existsSync, rmSync } from "node:fs";
import { backgroundFlags, runningServer } from "../../../inbox/page/server-state.ts";
import { type Context, parse, print } from "../command.ts";
import { stopBackground } from "../serve/background.ts";
import { planAll } from "./plan.ts";
import { review } from "./review.ts";

export async function run(context: Context): Promise<void> {
  const { args, data } = context;
  const { yes, purge } = parse(args, { yes: { type: "boolean", short: "y" }, purge: { type: "boolean" } }).values;
  const { plans, failures } = await planAll(context, "remove");
  const isServed = backgroundFlags(data) !== undefined || runningServer(data)?.isBackground;
  // What could not be taken out still needs its record, and the command.
  const due = plans.filter(({ key }) => key !== "command" || failures.length === 0);
  const purges = purge && failures.length === 0 && existsSync(data);
  await review(due, yes, [
    ...(isServed ? ["The page stops being served."] : []),
    ...(purges ? [`${data} is deleted, with every open question, answer, decision, secret and pairing in it.`] : []),
  ]);
  if (isServed) await stopBackground(data);
  if (purges) rmSync(data, { recursive: true, force: true });
  if (failures.length > 0) throw new Error([...failures, "Mend that, and run this again."].join("\n"));
  if (existsSync(data)) print(`Your answers and decisions stay in ${data}. --purge deletes them.`);
  print('The package itself stays. "pi list" gives its name for "pi remove".');
}

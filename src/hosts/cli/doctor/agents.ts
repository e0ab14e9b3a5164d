// Checks each agent by planning its setup again: whatever that would change is missing or out of date.
import { errorText } from "../../../core/text.ts";
import type { Context } from "../command.ts";
import { planFor } from "../setup/plan.ts";
import { TARGETS } from "../setup/targets.ts";
import type { Check, Finding } from "./check.ts";

async function checkAgent(name: string, subject: string, context: Context): Promise<Finding[]> {
  const setup = `ask-anywhere setup ${name}`;
  try {
    const { isFound, isInstalled, files, awaits } = await planFor(name, context, {});
    if (!isFound && !isInstalled) return [];
    if (files.length === 0) return [{ subject, text: awaits ? `set up. ${awaits}` : "connected" }];
    if (!isInstalled) return [{ subject, text: `found, and not connected. To connect it: ${setup}` }];
    return [{ subject, text: `our settings are missing or out of date in ${files.join(", ")}`, cure: `Run: ${setup}` }];
  } catch (error) {
    return [{ subject, text: errorText(error), cure: `Mend that, and run: ${setup}` }];
  }
}

export const checkAgents: Check = async (context) => {
  const agents = Object.entries(TARGETS).filter(([name]) => name !== "command");
  return (await Promise.all(agents.map(([name, { title }]) => checkAgent(name, title, context)))).flat();
};

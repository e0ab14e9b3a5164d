// The guided pass of `setup`: the command, the agents that are found, the phone, and a test question.
import { cancel, intro, log, multiselect, outro } from "@clack/prompts";
import { clean, errorText } from "../../../../core/text.ts";
import type { Context } from "../../command.ts";
import { planAll } from "../plan.ts";
import { changesText } from "../review.ts";
import { offerPhone } from "./phone.ts";
import { answerTo, fail, Quit } from "./prompt.ts";
import { askTestQuestion } from "./test-question.ts";

async function connect(context: Context): Promise<void> {
  const { plans, failures } = await planAll(context, {});
  for (const failure of failures) fail(failure);
  for (const plan of plans) {
    if (plan.files.length === 0)
      log.success(clean([`${plan.title}: nothing needs to change.`, ...plan.notes].join("\n")));
    else log.step(clean(`${plan.title}\n${changesText(plan)}`));
  }
  const open = plans.filter(({ files }) => files.length > 0);
  if (open.length === 0) return;
  const options = open.map((value) => ({ value, label: value.title }));
  const message = "Make these changes? ask-anywhere uninstall takes them back.";
  for (const plan of await answerTo(multiselect({ message, options, initialValues: open, required: false }))) {
    try {
      plan.apply();
      log.success(clean([`${plan.title}: done.`, ...plan.notes].join("\n")));
    } catch (error) {
      fail(errorText(error));
    }
  }
}

export async function guide(context: Context): Promise<void> {
  intro("Set up ask-anywhere");
  try {
    await connect(context);
    await offerPhone(context);
    await askTestQuestion(context);
    outro(
      process.exitCode
        ? "Mend what failed above, and run this again."
        : "Done. ask-anywhere doctor checks all this at any time.",
    );
  } catch (error) {
    if (!(error instanceof Quit)) throw error;
    cancel("Stopped. What is done stays, and you can run this again.");
    process.exitCode = 1;
  }
}

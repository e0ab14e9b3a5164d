// Claude Code's own dialog cannot show what was chosen before, so a message above it does.
import * as v from "valibot";
import { askingKeys } from "../../asking/identity.ts";
import { earlierOf } from "../../asking/keeper.ts";
import { earlierText } from "../../core/earlier.ts";
import { clean } from "../../core/text.ts";
import { recordOf } from "../../decisions/record.ts";
import type { Hook } from "../shared/hooks/hook.ts";
import { settingsOf } from "../shared/hooks/waiting.ts";
import { ToolCallSchema } from "./dialect.ts";
import { questionDialog } from "./question.ts";

/** For `PreToolUse`. The model does not get the message. */
export async function showEarlier(hook: Hook): Promise<void> {
  const { form } = questionDialog(v.parse(ToolCallSchema, hook.event));
  const record = recordOf(hook.data, hook.projectDir).asItIs();
  const keys = askingKeys(form);
  const lines = form.questions.flatMap((question, q) => {
    const text = earlierText({ ...question, earlier: earlierOf(record.where("key", keys[q] as string)) });
    return text ? `${question.header}: ${text}` : [];
  });
  if (lines.length > 0 && (await settingsOf(hook)).values.decisions)
    hook.release({ systemMessage: clean(lines.join("\n")) });
}

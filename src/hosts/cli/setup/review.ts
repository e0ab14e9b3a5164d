// Shows plans, asks, and applies them. Only our own parts are printed, since a neighbouring value may be a token.
import { createInterface } from "node:readline/promises";
import { errorText, plural } from "../../../core/text.ts";
import { withBriefHooks } from "../../shared/hooks/line.ts";
import { print } from "../command.ts";
import { contentOf, isSamePlace, type PartChange, placeOf } from "./edit/parts.ts";
import type { Plan } from "./plan.ts";

/** The changes to one place. */
function rowOf([first, ...others]: [PartChange, ...PartChange[]]): { sign: string; place: string; content: string } {
  const { sign, part } = first;
  if ("text" in part) return { sign, place: `${part.isProgram ? "a script" : "a file"} of our own`, content: "" };
  const contents = [first, ...others].map((change) => withBriefHooks(JSON.stringify(contentOf(change.part))));
  const content = sign === "-" && "value" in part ? "" : `: ${contents.join(", ")}`;
  return { sign, place: placeOf(part).join("."), content };
}

export function changesText({ changes }: Plan): string {
  const byFile = Map.groupBy(changes, ({ part }) => part.file);
  const lines = [...byFile].flatMap(([file, own]) => {
    const places = Map.groupBy(own, ({ sign, part }) =>
      own.find((each) => each.sign === sign && isSamePlace(each.part, part)),
    );
    const rows = [...places.values()].map((group) => rowOf(group as [PartChange, ...PartChange[]]));
    // Places that get the same, as hooks do, share a line.
    const alike = [...Map.groupBy(rows, ({ sign, content }) => sign + content).values()];
    return [
      file,
      ...alike.map((same) => `  ${same[0]?.sign} ${same.map(({ place }) => place).join(", ")}${same[0]?.content}`),
    ];
  });
  return lines.join("\n");
}

/** Throws unless the person says yes. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Error("Nothing was changed. Run this in a terminal, or add --yes.");
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D reject the question.
  const answer = await prompt.question(`${question} [y/N] `).catch(() => "");
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error("Nothing was changed.");
}

/**
 * `also` says what else is about to happen, a line each. It is the caller's to do once this has resolved.
 * Throws if a plan fails, once the others are applied.
 */
export async function review(plans: Plan[], isConfirmed = false, also: string[] = []): Promise<void> {
  const count = new Set(plans.flatMap(({ files }) => files)).size;
  for (const text of [...plans.flatMap((plan) => [changesText(plan), ...plan.notes]), ...also]) if (text) print(text);
  if (count + also.length === 0) print("Nothing needs to change.");
  else if (!isConfirmed) await confirm(also.length > 0 ? "Go on?" : `Change ${plural(count, "file")}?`);
  const failures: string[] = [];
  for (const plan of plans) {
    try {
      plan.apply();
      for (const file of plan.files) print(`Changed ${file}`);
    } catch (error) {
      failures.push(errorText(error));
    }
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
}

import { changeEverywhere } from "../../asking/change-decision.ts";
import { brief, oneLine } from "../../core/text.ts";
import type { Recorded } from "../../decisions/format.ts";
import { allRecords, CHANGES, type DecisionChange, recordOf, searchAll } from "../../decisions/record.ts";
import { choiceText, DONE, decisionLog, factsText, remarkLines } from "../../decisions/words.ts";
import { type Context, FLAG, jsonText, parse, print, refuseAgent, UsageError, warn } from "./command.ts";

function change({ args, data }: Context, name: DecisionChange): void {
  const id = parse(args, {}, 2).positionals[1]?.trim().toLowerCase();
  if (!id) throw new UsageError(`The decision's id is missing. To search for the word, write: decisions -- ${name}`);
  refuseAgent(`Only the person can ${name} a decision.`);
  changeEverywhere(data, allRecords(data), name, id);
  print(DONE[name]);
}

function asJson(decision: Recorded, isAll: boolean): object {
  const { id, question, answer, at, agent, pinned, remarks, by, confirmed, left, project } = decision;
  return { id, question, answer, at, agent, pinned, remarks, by, confirmed, left, ...(isAll && { project }) };
}

function asText(decision: Recorded, isAll: boolean): string {
  const { id, question, project } = decision;
  const facts = [factsText(decision), isAll && project].filter(Boolean).join(", ");
  const under = [`→ ${choiceText(decision)}`, ...remarkLines(decision)].join("\n");
  return `${id}  ${brief(question, 300)}  (${oneLine(facts)})\n${under.replace(/^/gm, "  ")}`;
}

function list({ args, data }: Context): void {
  const { values, positionals } = parse(args, { all: FLAG, json: FLAG, markdown: FLAG }, Infinity);
  const { all = false, json, markdown } = values;
  if (json && markdown) throw new UsageError("Give --json or --markdown, not both.");
  const { decisions, problems } = searchAll(
    all ? allRecords(data) : [recordOf(data, process.cwd())],
    positionals.join(" "),
  );
  for (const problem of problems) warn(problem);
  if (json) print(jsonText(decisions.map((each) => asJson(each, all))));
  else if (markdown) print(decisionLog(decisions));
  else if (decisions.length > 0) print(decisions.map((each) => asText(each, all)).join("\n"));
  else {
    const empty = problems.length > 0 ? "No decision could be read" : "No decision is recorded";
    const none = positionals.length > 0 ? "No decision matches" : empty;
    print(all ? `${none}.` : `${none} in this project. --all looks in every project.`);
  }
}

export async function run(context: Context): Promise<void> {
  const name = CHANGES.find((each) => each === context.args[0]);
  if (name) change(context, name);
  else list(context);
}

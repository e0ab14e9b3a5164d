import { attempt } from "../core/attempt.ts";
import { changeDecision, type DecisionChange, type DecisionRecord } from "../decisions/record.ts";
import { forgetChat } from "./chat-memory.ts";

/** As `changeDecision`, but a forgotten decision also takes with it what we remember of its conversation. */
export function changeEverywhere(data: string, records: DecisionRecord[], change: DecisionChange, id: string): void {
  const forgotten = change === "forget" ? records.flatMap((each) => attempt(() => each.where("id", id)) ?? []) : [];
  changeDecision(records, change, id);
  for (const { agent, session } of forgotten) forgetChat(data, agent, session);
}

// What we read of the daemon's protocol, which Codex marks as experimental. `codex app-server generate-ts` prints all of it.
import * as v from "valibot";

const Text = v.nullish(v.string());

export const StatusSchema = v.object({ type: v.string(), activeFlags: v.optional(v.array(v.string()), []) });

export const ThreadSchema = v.object({
  cwd: v.string(),
  /** The file in which Codex records the thread. */
  path: Text,
  name: Text,
  agentNickname: Text,
  source: v.optional(v.unknown()),
  parentThreadId: Text,
  ephemeral: v.boolean(),
  status: StatusSchema,
});

/** The `source` of a subagent. Its path, such as /root/audit, is how the terminal names it. */
export const SpawnedSchema = v.object({ subAgent: v.object({ thread_spawn: v.object({ agent_path: v.string() }) }) });

/** Of the many types of item, each has some of these fields. */
export const ItemSchema = v.object({
  type: v.string(),
  id: v.string(),
  text: Text,
  status: v.optional(v.unknown()),
  /** What its sender named a user message. */
  clientId: Text,
  content: v.optional(v.unknown()),
  questions: v.optional(v.unknown()),
  changes: v.optional(v.unknown()),
});
export type Item = v.InferOutput<typeof ItemSchema>;

export const TurnSchema = v.object({ id: v.string(), status: v.string(), items: v.array(ItemSchema) });
export type Turn = v.InferOutput<typeof TurnSchema>;

/** The words of a user message. */
export function typedIn({ content }: Item): string {
  return v
    .parse(v.array(v.object({ text: Text })), content)
    .flatMap(({ text }) => text ?? [])
    .join("\n");
}

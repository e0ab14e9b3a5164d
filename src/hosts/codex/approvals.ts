// Codex's permission prompts in our terms.
import * as v from "valibot";
import type { Permission } from "../shared/relay/permission.ts";

const Text = v.nullish(v.string());
const Absent = v.nullish(v.never());

const CommandSchema = v.object({ command: v.string(), cwd: Text, environmentId: Text, reason: Text });
/** Allowing it runs the command once, and grants nothing besides. */
const PlainCommandSchema = v.object({
  kind: v.optional(v.literal("command")),
  /** One step of a command, of which the command's end does not show whether it was allowed. */
  approvalId: Absent,
  networkApprovalContext: Absent,
  additionalPermissions: Absent,
  availableDecisions: v.nullish(v.pipe(v.array(v.unknown()), v.includes<unknown[], string>("accept"))),
});
const ChangesSchema = v.array(
  v.object({ path: v.string(), kind: v.object({ type: v.string(), move_path: Text }), diff: v.string() }),
);

/** `cwd` is the thread's folder. Throws if the request is not as we know it. */
export function readCommand(params: unknown, cwd: string): Permission {
  const { command, cwd: folder, environmentId, reason } = v.parse(CommandSchema, params);
  // The model's reason comes last, since a long description is cut.
  const description = [
    environmentId && environmentId !== "local" && `It runs in the environment ${environmentId}.`,
    folder && folder !== cwd && `It runs in ${folder}.`,
    reason,
  ]
    .filter(Boolean)
    .join("\n\n");
  return { tool: "this command", command, description, isExact: v.is(PlainCommandSchema, params) };
}

/** The request does not hold the `changes`: its item does. Throws if either is not as we know it. */
export function readEdit(params: unknown, changes: unknown): Permission {
  const { reason, grantRoot } = v.parse(v.object({ reason: Text, grantRoot: Text }), params);
  const files = v
    .parse(ChangesSchema, changes)
    .map(({ path, kind, diff }) => `${kind.type} ${path}${kind.move_path ? ` → ${kind.move_path}` : ""}\n${diff}`);
  return { tool: "these edits", command: files.join("\n"), description: reason ?? undefined, isExact: !grantRoot };
}

// What only Claude Code's transcript tells: the reason for a stop, a call's id, and that a command has begun to run.
// Its format is private. If it changes, a stop has no reason and an approval is a notice.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { type Moment, type Told, toldOf } from "../../asking/reason.ts";
import { isAskBack } from "../../core/result.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { TAIL_BYTES } from "../shared/hooks/waiting.ts";
import type { CallEnd, ToolUse } from "./dialect.ts";
import { isAskingTool, OUR_TOOL, PLAN_TOOL } from "./names.ts";

/** Claude Code writes a call there about 100 ms after it has shown the dialog. */
export const PATIENCE_MS = 2000;
export const LOOK_EVERY_MS = 15;

/** What Claude Code itself writes in the place of a prompt. */
const OUTPUT = /^(<(bash|local-command)-std|\[Request interrupted)/;

const Text = v.optional(v.string());
const PartSchema = v.object({
  text: Text,
  id: Text,
  name: Text,
  input: v.optional(v.record(v.string(), v.unknown())),
  tool_use_id: Text,
  content: v.optional(v.unknown()),
});
const Content = v.union([
  v.array(PartSchema),
  v.pipe(
    v.string(),
    v.transform((text): v.InferOutput<typeof PartSchema>[] => [{ text }]),
  ),
]);
export const RowSchema = v.object({
  type: v.picklist(["user", "assistant", "call-started", "last-prompt", "system"]),
  parentUuid: v.nullish(v.string()),
  /** In the row that marks a compaction. */
  logicalParentUuid: v.nullish(v.string()),
  /** In a row that /branch has copied. */
  forkedFrom: v.optional(v.object({ sessionId: v.string() })),
  /** The session in which the model wrote the row. With --fork-session, only this tells a copy. */
  requestSessionId: Text,
  timestamp: Text,
  isMeta: v.optional(v.boolean()),
  isCompactSummary: v.optional(v.boolean()),
  origin: v.optional(v.object({ kind: v.string() })),
  message: v.optional(v.object({ content: Content })),
  toolUseResult: v.optional(v.unknown()),
  toolUseId: Text,
  name: Text,
  lastPrompt: Text,
});
export type Row = v.InferOutput<typeof RowSchema>;

const partsOf = (row: Row): v.InferOutput<typeof PartSchema>[] => row.message?.content ?? [];
const textOf = (parts: { text?: string }[]): string => parts.flatMap(({ text }) => text ?? []).join("\n\n");
const isResult = (row: Row): boolean => partsOf(row).some((part) => part.tool_use_id);

export function isPrompt(row: Row): boolean {
  const isFromPerson = (row.origin?.kind ?? "human") === "human" && !row.isMeta && !row.isCompactSummary;
  return row.type === "user" && isFromPerson && !isResult(row) && !OUTPUT.test(textOf(partsOf(row)));
}

/** A slash command and a shell command are kept as tags. */
function asTyped(prompt: string): string {
  const tagged = (tag: string): string =>
    new RegExp(`<command-${tag}>(.*)</command-${tag}>`, "s").exec(prompt)?.[1] ?? "";
  return prompt.startsWith("<command-")
    ? `${tagged("name")} ${tagged("args")}`
    : prompt.replace(/^<bash-input>(.*)<\/bash-input>$/s, "!$1");
}

function momentsOf(rows: Row[]): Moment[] {
  const askings = new Set(rows.flatMap(partsOf).flatMap(({ id, name }) => (id && isAskingTool(name) ? id : [])));
  return rows.flatMap((row): Moment[] => {
    if (row.type === "assistant") return [{ said: textOf(partsOf(row)) }];
    if (isPrompt(row)) return [{ prompt: asTyped(textOf(partsOf(row))) }];
    return partsOf(row)
      .filter(({ tool_use_id: id = "" }) => askings.has(id))
      .map(({ content }) => ({ isAskBack: v.is(Content, content) && isAskBack(textOf(v.parse(Content, content))) }));
  });
}

function endIn(row: Row, id: string): CallEnd | undefined {
  // A question or a plan has its result at once, and only that holds the answer.
  if (row.toolUseId === id && !isAskingTool(row.name)) return { hasStarted: true };
  const part = partsOf(row).find((each) => each.tool_use_id === id);
  return part && { text: typeof part.content === "string" ? part.content : "", response: row.toolUseResult };
}

export class Transcript {
  readonly #file: Rows<typeof RowSchema>;
  readonly #rows: Row[];

  /** The transcript of the event's agent. One that cannot be read is empty. */
  constructor({ transcript_path: path, agent_id: agent }: Record<string, unknown>) {
    const main = String(path);
    const own = agent ? join(main.replace(/\.jsonl$/, ""), "subagents", `agent-${agent}.jsonl`) : main;
    this.#file = new Rows(own, RowSchema, TAIL_BYTES);
    this.#rows = this.#file.next();
  }

  /** `said` is the model's last message, which may not be written yet. `promptedAt` is no earlier than the last prompt. */
  told(said?: string): Told & { promptedAt?: string } {
    const rows = this.#rows;
    const prompt = rows.findLast(isPrompt);
    // That copy is cut short, and a secret that the cut falls in could not be masked.
    const copy = rows.findLast((row) => row.lastPrompt)?.lastPrompt?.replace(/\S*…$/, "…");
    const moments = momentsOf(rows);
    if (said && said.trim() !== toldOf(moments).said) moments.push({ said });
    const told = toldOf(moments);
    return {
      ...told,
      prompt: told.prompt ?? copy,
      promptedAt: (prompt ?? rows.find((row) => row.timestamp))?.timestamp,
    };
  }

  /** The ids of the unfinished calls that this can be, once there is one. The event adds fields to the model's input. */
  async idsOf({ tool_name: tool, tool_input: given }: ToolUse, patienceMs = PATIENCE_MS): Promise<string[]> {
    // The transcript has a plan as its file was before the reply's other calls ran, and those often write it.
    const fits = (input: object = {}): boolean =>
      tool === PLAN_TOOL ||
      Object.entries(input).every(([key, value]) => !(key in given) || isDeepStrictEqual(value, given[key]));
    for (const deadline = performance.now() + patienceMs; ; await sleep(LOOK_EVERY_MS)) {
      this.#rows.push(...this.#file.next());
      const ids = this.#rows
        .flatMap(partsOf)
        .flatMap(({ id, name, input }) => (id && name === tool && fits(input) ? id : []))
        .filter((id) => !this.#rows.some((row) => endIn(row, id)));
      if (ids.length > 0 || performance.now() > deadline) return [...new Set(ids)];
    }
  }

  /** Resolves once `count` of these calls have begun to run or have their result, to what is known of the last. */
  endOf(ids: string[], count: number): Promise<CallEnd> {
    const open = new Set(ids);
    return this.#file.first((row) => {
      const [end] = ids.flatMap((id) => (endIn(row, id) && open.delete(id) ? (endIn(row, id) as CallEnd) : []));
      return ids.length - open.size >= count ? end : undefined;
    });
  }
}

/** Why the model calls our MCP tool. A subagent's call never shows in this transcript, so the wait for it is short. */
export async function toldBefore(path: string): Promise<Told> {
  const transcript = new Transcript({ transcript_path: path });
  const ids = await transcript.idsOf({ tool_name: OUR_TOOL, tool_input: {} }, PATIENCE_MS / 4);
  return ids.length > 0 ? transcript.told() : {};
}

// Gemini CLI's transcript. Its format is private. If it changes, a stop has no reason, and a notice outlasts Esc.
import * as v from "valibot";
import { type Moment, type Told, toldOf } from "../../asking/reason.ts";
import { isAskBack } from "../../core/result.ts";
import { Rows } from "../shared/hooks/rows.ts";
import { TAIL_BYTES } from "../shared/hooks/waiting.ts";
import { OUR_TOOL, QUESTION_TOOL } from "./names.ts";

const Text = v.optional(v.string());
const ResultSchema = v.object({ name: v.string(), response: v.object({ output: Text }) });
const Parts = v.array(v.object({ text: Text, functionResponse: v.fallback(v.optional(ResultSchema), undefined) }));
const RowSchema = v.object({
  id: Text,
  type: v.picklist(["user", "gemini"]),
  content: v.union([v.string(), Parts]),
  /** A prompt as it was typed, without the files that it names. */
  displayContent: v.optional(v.union([v.string(), Parts])),
  toolCalls: v.optional(v.array(v.object({ name: v.string(), args: v.unknown(), status: v.string() })), []),
});
export type GeminiRow = v.InferOutput<typeof RowSchema>;

export function transcriptAt(path: unknown): Rows<typeof RowSchema> {
  return new Rows(String(path), RowSchema, TAIL_BYTES);
}

function momentsOf({ type, content, displayContent = content }: GeminiRow): Moment[] {
  const parts = typeof displayContent === "string" ? [{ text: displayContent }] : displayContent;
  const text = parts.map((part) => part.text).join("");
  if (type === "gemini") return [{ said: text }];
  if (text) return [{ prompt: text }];
  return parts.flatMap(({ functionResponse: result }: v.InferOutput<typeof Parts>[number]) =>
    result?.name === OUR_TOOL || result?.name === QUESTION_TOOL
      ? { isAskBack: isAskBack(result.response.output ?? "") }
      : [],
  );
}

/** A message is written again whenever one of its calls changes. */
export function toldIn(rows: GeminiRow[]): Told {
  return toldOf([...new Map(rows.map((row) => [row.id ?? row, row])).values()].flatMap(momentsOf));
}

/** Why the model calls our MCP tool. Nothing, for a subagent's call. */
export function toldBefore(path: string): Told {
  const rows = transcriptAt(path).next();
  return rows.at(-1)?.toolCalls.some(({ name }) => name === OUR_TOOL) ? toldIn(rows) : {};
}

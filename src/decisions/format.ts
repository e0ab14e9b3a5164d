// A line of the record, which is one file for each project. Of the lines with one id, the last counts.
// Writers take no lock: they append, or overwrite a line where it stands.
import * as v from "valibot";
import { AnswerSchema, Time } from "../core/types.ts";

export const RECORD_FORMAT = 1;

export const RecordedSchema = v.object({
  id: v.string(),
  /** The same for each asking of this question: `askingKeys`. */
  key: v.string(),
  /** The question whole. The answer names it only by its start. */
  question: v.string(),
  answer: AnswerSchema,
  /** The note on the whole request, and its comments. */
  remarks: v.optional(v.array(v.string())),
  at: Time,
  agent: v.string(),
  project: v.string(),
  /** The client's name for the conversation that asked. */
  session: v.string(),
  by: v.optional(v.literal("agent")),
  /** The person has accepted what was assumed. */
  confirmed: v.optional(v.literal(true)),
  corrected: v.optional(v.literal(true)),
  /** Its session has gone to a branch that lacks it. */
  left: v.optional(v.literal(true)),
  /** One digit in the file, so that it is changed in place. */
  pinned: v.pipe(
    v.picklist([0, 1]),
    v.transform((digit) => digit === 1),
  ),
});
export type Recorded = v.InferOutput<typeof RecordedSchema>;

/** Of a list that is newest first, leaves out what was left, and what the person has since answered anew. */
export function stillHolding(decisions: Recorded[]): Recorded[] {
  const answered = new Set<string>();
  return decisions.filter(({ key, answer, by, left }) => {
    if (left || answered.has(key)) return false;
    if (!by && (answer.selected || answer.text)) answered.add(key);
    return true;
  });
}

export function lineOf({ id, pinned, ...rest }: Recorded): string {
  return JSON.stringify({ v: RECORD_FORMAT, id, pinned: Number(pinned), ...rest });
}

/** What stays of a decision that was forgotten, so that its session does not record it again. */
export function forgottenLine(id: string): string {
  return JSON.stringify({ v: RECORD_FORMAT, id, forgotten: true });
}

/** How a field stands in a line. JSON escapes the quotes in a text, so no text can hold this. */
export function jsonField(name: keyof Recorded | "forgotten", value: string | number | boolean): string {
  return `"${name}":${JSON.stringify(value)}`;
}

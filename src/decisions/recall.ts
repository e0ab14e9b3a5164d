// What a model is told of earlier decisions: its own conversation's after a compaction, and the pinned ones.
import { dayOf } from "../core/earlier.ts";
import { answerText } from "../core/result.ts";
import { clip, oneLine, plural } from "../core/text.ts";
import { type Recorded, stillHolding } from "./format.ts";
import { isWithin, type Stretch } from "./lineage.ts";
import { recordOf } from "./record.ts";
import { remarkLines } from "./words.ts";

/** For each of the two lists. */
const MOST_TOKENS = 1500;
/** For the heading, and the sentence about the rest. */
const FRAME_TOKENS = 70;
const FRAME_BYTES = 220;
const LONGEST_QUESTION = 500;

const OWN = "The answers to your questions before the summary, word for word, newest first. They still hold:";
const PINNED = "The user pinned these decisions for this project. They hold unless the user says otherwise:";
const LEFT = "The user had gone back to before these answers. They do not hold, although they were listed above:";

/** A little more than common tokenizers count. */
function tokensOf(text: string): number {
  return text.match(/[A-Z]?[a-z]{1,8}|[A-Z]{1,2}|\d{1,3}|\n| {2,8}|\S/g)?.length ?? 0;
}

function whoDecided({ answer, by, confirmed, corrected }: Recorded): string {
  if (by) return "An agent answered, not the user";
  if (answer.assumed) return confirmed ? "Assumed, and the user confirmed it" : "Assumed, not answered by the user";
  if (answer.secret) return "The secret is in the file";
  return corrected ? "The user corrected the answer to" : answer.prefilled ? "The user took the guess" : "Answer";
}

function itemOf(decision: Recorded, isDated: boolean): string {
  const question = clip(oneLine(decision.question), LONGEST_QUESTION) + (isDated ? ` (${dayOf(decision.at)})` : "");
  return [`- ${question}`, `${whoDecided(decision)}: ${answerText(decision.answer)}`, ...remarkLines(decision)].join(
    "\n  ",
  );
}

/** The newest that fit. An answer is never cut, so one that is too long even alone is left out. */
function listOf(heading: string, decisions: Recorded[], mostBytes: number): string {
  if (decisions.length === 0) return "";
  const fits = (text: string): boolean =>
    Buffer.byteLength(text) <= mostBytes - FRAME_BYTES && tokensOf(text) <= MOST_TOKENS - FRAME_TOKENS;
  const items: string[] = [];
  for (const decision of decisions) {
    const item = itemOf(decision, heading === PINNED);
    if (!fits(item)) continue;
    if (!fits([...items, item].join("\n"))) break;
    items.push(item);
  }
  const rest = decisions.length - items.length;
  const more = `Not shown: ${plural(rest, "more decision")}. Search them with the command: ask-anywhere decisions WORDS`;
  return [heading, ...items, ...(rest > 0 ? [more] : [])].join("\n");
}

/** Both lists are newest first. Undefined if there is nothing to tell. */
export function recallText(own: Recorded[], pinned: Recorded[], mostBytes = Infinity): string | undefined {
  const ids = new Set(pinned.map(({ id }) => id));
  const others = stillHolding(own).filter(({ id }) => !ids.has(id));
  const ownBytes = Buffer.byteLength(listOf(OWN, others, mostBytes / 2));
  const pins = listOf(PINNED, pinned, mostBytes - ownBytes);
  return [pins, listOf(OWN, others, mostBytes - Buffer.byteLength(pins))].filter(Boolean).join("\n\n") || undefined;
}

/** Takes back answers that were recalled. Undefined if there are none. */
export function retractionText(left: Recorded[], mostBytes: number): string | undefined {
  return listOf(LEFT, left, mostBytes) || undefined;
}

/**
 * For a client that keeps no journal of ours: the pins, and the answers of the conversation that was `compacted`, if one
 * was. Throws if the record cannot be read.
 */
export function recallFromRecord(
  data: string,
  cwd: string,
  compacted: Stretch[] = [],
  mostBytes?: number,
): string | undefined {
  const record = recordOf(data, cwd).asItIs();
  const own = compacted.flatMap(({ session, gaps }, generation) => {
    const kept = record.where("session", session).filter(({ at }) => !isWithin(gaps, at));
    // A fork still has what its ancestor went back over later.
    return generation === 0 ? kept : kept.map((each) => ({ ...each, left: undefined }));
  });
  return recallText(own, record.pinned(), mostBytes);
}

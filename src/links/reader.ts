// Reads what the far side of a link prints, and trusts none of it.
import { safeParse } from "valibot";
import { attempt } from "../core/attempt.ts";
import { byLine } from "../core/by-line.ts";
import { MAX_OPTIONS } from "../core/limits.ts";
import { brief, clean } from "../core/text.ts";
import { causeOf } from "./causes.ts";
import { type FarMessage, FarMessageSchema, GreetingSchema, LINK_FORMAT, mapStrings } from "./wire.ts";

const MB = 2 ** 20;
const MAX_LINE = 16 * MB;
/** The most that may come in any one period. */
const FLOOD = { ms: 10_000, messages: 10_000, size: 128 * MB };
/** Merging these lists takes time by the square of their length. Any other may be as long as a list of options. */
const MAX_LENGTHS: Record<string, number> = { images: 200, unmerged: 500 };
const GREETING_START = '{"askAnywhere":';
const BANNER =
  "something else printed first, such as a login banner. Keep the shell's start-up files there silent when it has no terminal";

function checkGreeting(line: string): void {
  const { success, output } = safeParse(
    GreetingSchema,
    attempt(() => JSON.parse(line)),
  );
  if (!success) throw new Error(causeOf(line.slice(0, 1000), BANNER));
  if (output.askAnywhere === LINK_FORMAT) return;
  const which = output.askAnywhere > LINK_FORMAT ? "here" : "there";
  throw new Error(`ask-anywhere there is another version (${brief(output.version, 20)}). Update the one ${which}.`);
}

/** Whether lists and nesting are within bounds, so that nothing later is slow on it. */
function isModest(value: unknown, key = "", depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (depth > 20) return false;
  if (!Array.isArray(value)) return Object.entries(value).every(([name, each]) => isModest(each, name, depth + 1));
  const most = Object.hasOwn(MAX_LENGTHS, key) ? (MAX_LENGTHS[key] as number) : MAX_OPTIONS;
  return value.length <= most && value.every((each) => isModest(each, "", depth + 1));
}

function messageOf(line: string): FarMessage {
  const value: unknown = attempt(() => JSON.parse(line));
  if (!isModest(value)) throw new Error("it sent a list that is over the limit.");
  const { success, output } = safeParse(FarMessageSchema, value && mapStrings(value, clean), { abortEarly: true });
  if (!success) throw new Error(`it sent something that is no message of a link: “${brief(line, 80)}”`);
  return output;
}

/**
 * A listener for the far side's text. `onMessage` gets each valid message, without control characters, and its size.
 * The listener throws the cause at the first thing that is wrong, and must not be called again.
 */
export function farReader(onMessage: (message: FarMessage, size: number) => void): (chunk: string) => void {
  let start = "";
  let isGreeted = false;
  let unended = 0;
  let period = { start: 0, messages: 0, size: 0 };
  const read = byLine((line) => {
    if (line.length > MAX_LINE) throw new Error("it sent a message over the limit of 16 MB.");
    if (Date.now() - period.start > FLOOD.ms) period = { start: Date.now(), messages: 0, size: 0 };
    period.size += line.length;
    if (++period.messages > FLOOD.messages || period.size > FLOOD.size) throw new Error("it sent too many messages.");
    if (isGreeted) return onMessage(messageOf(line), line.length);
    checkGreeting(line);
    isGreeted = true;
  });
  return (chunk) => {
    // A prompt ends in no line break.
    if (start.length < GREETING_START.length) start = (start + chunk).slice(0, 1000);
    if (!GREETING_START.startsWith(start.slice(0, GREETING_START.length))) throw new Error(causeOf(start, BANNER));
    read(chunk);
    const end = chunk.lastIndexOf("\n");
    unended = end < 0 ? unended + chunk.length : chunk.length - end;
    if (unended > MAX_LINE) throw new Error("it sent a message over the limit of 16 MB.");
  };
}

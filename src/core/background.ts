// A request's background for surfaces that show only text.
import { roundOf } from "./document/round.ts";
import { plainText } from "./inline.ts";
import { whereText } from "./stops/limits.ts";
import { brief, clean, clip } from "./text.ts";
import type { Form } from "./types.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const INVISIBLE = /<(script|style)\b[\s\S]*?(?:<\/\1\s*>|$)|<!--[\s\S]*?(?:-->|$)/gi;
const TAG = /<\/?([a-z!][a-z0-9]*)(?:[\s/][^<>]*)?>/gi;
const INLINE_TAGS = /^(?:a|b|i|u|em|strong|span|code|small|sub|sup|mark)$/i;

function decode(entity: string, name: string): string {
  if (!name.startsWith("#")) return ENTITIES[name] ?? entity;
  const point = Number(`0${name.slice(1)}`);
  return point <= 0x10ffff ? String.fromCodePoint(point) : entity;
}

/** The words of a visual, a line for each block. */
function visualText(html: string): string {
  const text = html
    .replace(INVISIBLE, "")
    .replace(/\s+/g, " ")
    .replace(TAG, (_tag, name: string) => (INLINE_TAGS.test(name) ? "" : /^t[dh]$/i.test(name) ? " " : "\n"))
    .replace(/&(#?\w{1,8});/g, decode);
  return clean(text)
    .split("\n")
    .map((line) => line.replace(/ +/g, " ").trim())
    .filter(Boolean)
    .join("\n");
}

/** The visual's words, after a sentence that says where the visual can be seen. Empty if there is none. */
export function visualWords({ html }: Form, where = "which cannot be shown here"): string {
  return html ? `This question has a visual, ${where}.\n\n${visualText(html)}`.trimEnd() : "";
}

/** The context and the visual's words. */
export function background(form: Form, where?: string): string {
  const { reply, command, contextError, context, reason } = form;
  return [
    whereText(form),
    command,
    promptText(form),
    reason?.said,
    reply,
    contextError,
    roundOf(form)?.summary,
    context,
    visualWords(form, where),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The form with a shown file's path in the place of its text, for wherever others may read it. */
export function withFileOnlyNamed({ contextFile, ...form }: Form): Form {
  return contextFile ? { ...form, context: `@${contextFile}` } : form;
}

/** The start of the last prompt, as a line beside the context. */
export function promptText({ reason }: Form): string | undefined {
  return reason?.prompt && `Prompt: ${reason.prompt}`;
}

/** Whether there is something to read beside the questions, besides a visual. */
export function hasContext({ context, reply, command, where, reason }: Form): boolean {
  return Boolean(context || reply || command || where || reason?.said || reason?.prompt);
}

/** A line of a list, followed by the start of the command that it is about. */
export function withCommand(line: string, command: string | undefined): string {
  return command ? `${line} ${clip(command, 100).replaceAll("\n", " ↵ ")}` : line;
}

/** One line that names a request. */
export function headline(form: Form): string {
  return form.title ?? form.questions[0]?.question ?? "";
}

/** The headline as plain text, short enough for a list. */
export function shortHeadline(form: Form): string {
  return plainText(brief(headline(form), 100));
}

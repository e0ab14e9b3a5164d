// Why an agent stopped, for a person who does not see its transcript.
import { brief, clean, clip } from "../core/text.ts";
import type { Form } from "../core/types.ts";
import { maskerFor, maskJson } from "../secrets/mask.ts";
import { gitBranch } from "../system/git.ts";

const LONGEST_SAID = 1200;
const LONGEST_PROMPT = 240;
const LONGEST_REPLY = 8000;
/** The fields of a form that may hold the words of a message. */
const QUOTED = new Set(["title", "context", "command", "question", "header", "label", "description", "reason"]);

/** What a host knows of the conversation. The texts are given whole. */
export interface Told {
  /** What the model said just before. */
  said?: string;
  /** The person's last prompt, or a subagent's task. */
  prompt?: string;
  /** All that the model has said since an Ask back, if that is the last thing that the person did. */
  reply?: string;
}

/** One step of a conversation: the person's prompt as they typed it, their answer to a tool, or the model's message. */
export type Moment = { prompt: string } | { isAskBack: boolean } | { said: string };

/** The model's messages since the person last did something, and whether that was an Ask back. */
export function saidSince(moments: Moment[]): { messages: string[]; isAskedBack: boolean } {
  const at = moments.findLastIndex((moment) => !("said" in moment));
  const last = moments[at];
  const messages = moments.slice(at + 1).flatMap((moment) => ("said" in moment && moment.said.trim()) || []);
  return { messages, isAskedBack: last !== undefined && "isAskBack" in last && last.isAskBack };
}

export function toldOf(moments: Moment[]): Told {
  const { messages, isAskedBack } = saidSince(moments);
  return {
    said: messages.at(-1),
    prompt: moments.findLast((moment) => "prompt" in moment)?.prompt,
    reply: (isAskedBack && messages.join("\n\n")) || undefined,
  };
}

interface Circumstances extends Told {
  /** Our folder in the agent directory. */
  data: string;
  cwd: string;
  /** When the session began, so that the secrets that have expired since are masked too. */
  since?: number;
}

/** The end of a text, from the start of a line or a word. Code that the cut falls in is left out. */
function lastWords(text: string): string {
  if (text.length <= LONGEST_SAID) return text;
  const tail = text.slice(-LONGEST_SAID);
  const isInCode = (text.slice(0, -LONGEST_SAID).match(/^ *```/gm)?.length ?? 0) % 2 === 1;
  const start = isInCode ? /^[\s\S]*?^ *```.*/m : /^.{0,200}\n|^\S{0,200}/;
  return `… ${tail.replace(start, "").trim().toWellFormed()}`.replace(/^… (?=```)/, "…\n\n");
}

/**
 * The form with its reason, and with the reply to an Ask back, which the question would otherwise cover or be far from.
 * Secrets are masked there, and in what a reply or a notice quotes of the conversation.
 */
export function withReason(form: Form, { data, cwd, since, said = "", prompt = "", reply = "" }: Circumstances): Form {
  const mask = maskerFor(data, since) ?? String;
  const unlessShown = (text: string): string => (form.context?.includes(text) ? "" : mask(text));
  const replied = unlessShown(clean(reply).trim());
  const reason = {
    said: (!replied && lastWords(unlessShown(clean(said).trim()))) || undefined,
    prompt: brief(mask(clean(prompt)).trim(), LONGEST_PROMPT) || undefined,
    branch: brief(gitBranch(cwd) ?? "", 60) || undefined,
  };
  const quotes = form.kind === "reply" || form.kind === "notice";
  const shown = quotes ? maskJson(form, mask, QUOTED) : form;
  return { ...shown, ...(replied && { reply: clip(replied, LONGEST_REPLY) }), reason };
}

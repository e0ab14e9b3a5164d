// Why an agent stopped, for a person who does not see its transcript.
import { brief, clean } from "../core/text.ts";
import type { Form } from "../core/types.ts";
import { maskerFor } from "../secrets/mask.ts";
import { gitBranch } from "../system/git.ts";

const LONGEST_SAID = 1200;
const LONGEST_PROMPT = 240;
/** The fields of a form that may hold the words of a message. */
const QUOTED = new Set(["title", "context", "command", "question", "header", "label", "description", "reason"]);

/** What a host knows of the conversation. Both texts are given whole. */
export interface Told {
  /** What the model said just before. */
  said?: string;
  /** The person's last prompt, or a subagent's task. */
  prompt?: string;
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

/** The form with its reason. Secrets are masked there, and in what a reply or a notice quotes of the conversation. */
export function withReason(form: Form, { data, cwd, since, said = "", prompt = "" }: Circumstances): Form {
  const mask = maskerFor(data, since) ?? String;
  const words = clean(said).trim();
  const isShown = [form.reply, form.context].some((text) => text?.includes(words));
  const reason = {
    said: (!isShown && lastWords(mask(words))) || undefined,
    prompt: brief(mask(clean(prompt)).trim(), LONGEST_PROMPT) || undefined,
    branch: brief(gitBranch(cwd) ?? "", 60) || undefined,
  };
  const quotes = form.kind === "reply" || form.kind === "notice";
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && QUOTED.has(key) ? mask(value) : value;
  return { ...(quotes ? JSON.parse(JSON.stringify(form, masked)) : form), reason };
}

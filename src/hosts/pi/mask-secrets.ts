// Keeps the values of secrets out of all that Pi sends to a model, and keeps the mask out of files.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { attempt } from "../../core/attempt.ts";
import { TOOL_NAME } from "../../core/declaration.ts";
import { isObject } from "../../core/json.ts";
import { expireSecrets } from "../../secrets/files.ts";
import { MASK, type Mask, maskerFor } from "../../secrets/mask.ts";
import { expandHome } from "../../system/paths.ts";
import { MESSAGE_TYPE } from "./branch/read.ts";

/** The fields of messages, their parts and session entries that a model reads. Ids, signatures and pictures are not. */
const READ_FIELDS = new Set(["message", "content", "text", "command", "output", "summary"]);
/** The same, where every text inside is read. */
const READ_DATA = new Set(["arguments", "sections"]);
const NEVER_WRITING = new Set([TOOL_NAME, "read", "grep", "find", "ls"]);
const WOULD_DESTROY = `Not run: "${MASK}" only hides a secret from you, and writing it would destroy the real value. Edit around that text, or have a command insert the value from the secret's file without printing it.`;

/** A masked copy of JSON data, or undefined if it holds no secret. */
function maskedCopy<Data>(data: Data, mask: Mask): Data | undefined {
  const json = JSON.stringify(data, (_key, value) => (typeof value === "string" ? mask(value) : value));
  return json === JSON.stringify(data) ? undefined : JSON.parse(json);
}

/** A masked copy of messages, their parts or session entries. An answer stays as the person saw and sent it. */
function masked<Said>(said: Said, mask: Mask): Said {
  if (typeof said === "string") return mask(said) as Said;
  if (Array.isArray(said)) return said.map((each) => masked(each, mask)) as Said;
  if (!isObject(said) || said.toolName === TOOL_NAME || said.customType === MESSAGE_TYPE) return said;
  const fields = Object.entries(said).map(([key, value]) => {
    if (READ_DATA.has(key)) return [key, maskedCopy(value, mask) ?? value];
    return [key, READ_FIELDS.has(key) ? masked(value, mask) : value];
  });
  return Object.fromEntries(fields);
}

/** A fork is younger than the entries that it took over. */
export function sessionStart({ sessionManager }: ExtensionContext): number {
  const times = [sessionManager.getHeader(), sessionManager.getEntries()[0]].map((each) =>
    Date.parse(each?.timestamp ?? ""),
  );
  return Math.min(Date.now(), ...times.filter(Number.isFinite));
}

/** Whether the call is about a file that has the mask's words as its own text, and no secret. */
function isAboutMaskItself({ input }: ToolCallEvent, cwd: string, mask: Mask): boolean {
  if (!("path" in input) || typeof input.path !== "string") return false;
  const path = resolve(cwd, expandHome(input.path));
  const text = attempt(() => (statSync(path).isFile() ? readFileSync(path, "utf8") : "")) ?? "";
  return text.includes(MASK) && mask(text) === text;
}

export function maskSecrets(pi: ExtensionAPI, data: string): void {
  void expireSecrets(data);
  // The folder is read each time, because any process may have kept a secret since the last.
  const maskerOf = (ctx: ExtensionContext): Mask | undefined => maskerFor(data, sessionStart(ctx));
  pi.on("agent_end", () => void expireSecrets(data));

  // A result is masked before the session has it.
  pi.on("tool_result", (event, ctx) => {
    const mask = event.toolName === TOOL_NAME ? undefined : maskerOf(ctx);
    if (!mask) return undefined;
    return {
      content: masked(event.content, mask),
      details: maskedCopy(event.details, mask),
      // Pi drops this when only `content` is returned.
      structuredContent: maskedCopy(event.structuredContent, mask) ?? event.structuredContent,
    };
  });

  // The rest is masked on its way: `!` output, attached files, and what other extensions add, also in `context`.
  pi.on("context_with_system", ({ messages }, ctx) => {
    const mask = maskerOf(ctx);
    return mask && { messages: masked(messages, mask) };
  });

  // Summaries are requested without that event, from the `preparation` that handlers are given.
  pi.on("session_before_compact", ({ preparation }, ctx) => {
    const mask = maskerOf(ctx);
    if (!mask) return;
    preparation.messagesToSummarize = masked(preparation.messagesToSummarize, mask);
    preparation.turnPrefixMessages = masked(preparation.turnPrefixMessages, mask);
    preparation.previousSummary = masked(preparation.previousSummary, mask);
  });
  pi.on("session_before_tree", ({ preparation: { entriesToSummarize, userWantsSummary } }, ctx) => {
    const mask = userWantsSummary ? maskerOf(ctx) : undefined;
    // Pi holds on to the list itself.
    if (mask) Object.assign(entriesToSummarize, masked(entriesToSummarize, mask));
  });

  // A shell or another extension's tool can write as well as `write` and `edit` can.
  pi.on("tool_call", (event, ctx) => {
    if (NEVER_WRITING.has(event.toolName) || !JSON.stringify(event.input).includes(MASK)) return undefined;
    const mask = maskerOf(ctx);
    return mask && !isAboutMaskItself(event, ctx.cwd, mask) ? { block: true, reason: WOULD_DESTROY } : undefined;
  });
}

// MCP tells a server nothing of the conversation. A client that runs our hooks has a transcript that does.
import { basename } from "node:path";
import type { Told } from "../../asking/reason.ts";
import { AGENT as CLAUDE } from "../claude/names.ts";
import { AGENT as GEMINI } from "../gemini/names.ts";
import { notedTranscript } from "../shared/hooks/mailbox.ts";

export async function toldBy(client: string, data: string): Promise<Told> {
  const path = notedTranscript(data, process.ppid);
  if (path && client === CLAUDE) return (await import("../claude/transcript.ts")).toldBefore(path);
  if (path && client === GEMINI) return (await import("../gemini/transcript.ts")).toldBefore(path);
  return {};
}

/** Claude Code keeps its servers through /clear, /branch and /resume, so their environment names an earlier session. */
export function chatOf(client: string, data: string): string | undefined {
  const path = client === CLAUDE ? notedTranscript(data, process.ppid) : undefined;
  return path && basename(path, ".jsonl");
}

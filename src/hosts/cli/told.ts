// MCP tells a server nothing of the conversation. A client that runs our hooks has a transcript that does.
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

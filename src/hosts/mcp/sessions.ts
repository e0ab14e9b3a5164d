// Which session a call belongs to.
import { type FileSession, openFileSession } from "../../asking/file-session.ts";
import { processName } from "../../system/process.ts";
import type { Client, McpHost } from "./host.ts";
import { showRequests } from "./surfaces.ts";

/**
 * Opens the session that the client names: by a `thread` in each call, or in the server's environment, as Claude Code
 * does. Where it names none, the session is the client's process, which may hold several chats.
 */
export function openSession(host: McpHost, client: Client, thread: string | undefined): FileSession {
  const { data, cwd, settings, warn } = host;
  // Clients that are started from Claude Code's shell inherit its variable.
  const named = thread ?? ((client.name === "claude-code" && process.env.CLAUDE_CODE_SESSION_ID) || undefined);
  const parent = named ? undefined : processName(process.ppid);
  const owner = named ?? parent;
  const { asker, close } = openFileSession({
    data,
    settings,
    warn,
    names: owner ? [JSON.stringify(["mcp", client.name, cwd, thread]), owner] : undefined,
    who: { agent: client.name, cwd, client: parent, chat: owner },
    chatNow: () => host.chatOf(client.name),
    until: "fetch",
    isShared: !named,
  });
  const stopShowing = showRequests(host, client, asker.store);
  return {
    asker,
    close() {
      stopShowing();
      return close();
    },
  };
}

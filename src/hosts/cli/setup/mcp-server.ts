// How a client is to start our MCP server, and the edit that registers it in a JSON file.
import { join } from "node:path";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { editJsonText, parseJsonText } from "../../shared/json-text.ts";
import type { Context } from "../command.ts";
import { packageRoot } from "../package.ts";

/** Clients put it before the tool's name in every request, so it is short. */
export const SERVER = "ask";
/** The client's limit for a call. The server returns `pending` a little before, and the model calls again. */
export const TIMEOUT_S = 3600;
const WAIT_S = TIMEOUT_S - 60;

export const RESTART = "Restart the client for this to apply. Run this again if Node or the package moves.";

/** By full paths, since a client may not have the person's PATH. */
export function launch({ agentDir }: Context): { command: string; args: string[]; env?: JsonObject } {
  return {
    command: process.execPath,
    args: [join(packageRoot(), "dist/hosts/cli/bin.js"), "mcp", "--wait", String(WAIT_S)],
    env: process.env.PI_CODING_AGENT_DIR ? { PI_CODING_AGENT_DIR: agentDir } : undefined,
  };
}

/** The entry that `table` has for the server, with `fields` laid over it. Throws if the name is another server's. */
export function entryIn(table: unknown, fields: JsonObject): JsonObject {
  if (table !== undefined && !isObject(table)) throw new Error("its list of MCP servers is not a table");
  const old = table?.[SERVER] ?? {};
  const isOurs = /ask-anywhere|hosts[/\\]+cli[/\\]+bin\.js|^\{\}$/.test(JSON.stringify(old));
  if (!isObject(old) || !isOurs) throw new Error(`another MCP server there is named "${SERVER}"`);
  const entry = { ...old };
  for (const [key, value] of Object.entries(fields)) {
    const was = old[key];
    if (value !== undefined) entry[key] = isObject(value) && isObject(was) ? { ...was, ...value } : value;
  }
  return entry;
}

/** Changes only the fields that differ, so that comments inside the entry stay too. */
export async function registered(text: string, table: string, fields: JsonObject): Promise<string> {
  const servers = (await parseJsonText(text))[table];
  const old = entryIn(servers, {});
  const edits = Object.entries(entryIn(servers, fields))
    .filter(([key, value]) => JSON.stringify(old[key]) !== JSON.stringify(value))
    .map(([key, value]) => ({ path: [table, SERVER, key], value }));
  return edits.length > 0 ? editJsonText(text, edits) : text;
}

// setup codex: registers the MCP server in config.toml.
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, patch } from "@decimalturn/toml-patch";
import { entryIn, launch, RESTART, SERVER, TIMEOUT_S } from "./mcp-server.ts";
import { type Planner, planChange } from "./plan.ts";

/** Codex strips a server's environment. These let it open the window and show a notification. */
const PASSED_ON = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "SSH_CONNECTION",
];

export const plan: Planner = async (context) => {
  const fields = {
    ...launch(context),
    tool_timeout_sec: TIMEOUT_S,
    // Most of Codex's models would reach the tool only from a script, which gives up after 30 seconds.
    omit_tools_from: ["code_mode", "deferred"],
    default_tools_approval_mode: "approve",
  };
  function register(text: string): string {
    const config = parse(text);
    const entry = entryIn(config.mcp_servers, fields);
    entry.env_vars = [...new Set([entry.env_vars ?? [], PASSED_ON].flat())];
    const wanted = { ...config, mcp_servers: { ...config.mcp_servers, [SERVER]: entry } };
    const isWanted = (toml: string): boolean =>
      isDeepStrictEqual(structuredClone(parse(toml)), structuredClone(wanted));
    if (isWanted(text)) return text;
    const edited = patch(text, wanted, { inlineTableStart: 2 });
    if (!isWanted(edited)) throw new Error("it could not be changed without changing its other settings");
    return edited;
  }
  const path = join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml");
  return { changes: [await planChange(path, register)], notes: [RESTART] };
};

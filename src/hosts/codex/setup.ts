// What `setup codex` puts into Codex's settings.
import { homedir } from "node:os";
import { join } from "node:path";
import { type Declaration, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";

/** Codex strips a server's environment. These let it open the window and show a notification. */
const PASSED_ON = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "SSH_CONNECTION",
];

export const setup: Declaration = () => {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  const file = join(folder, "config.toml");
  const server = {
    ...mcpLaunch(),
    tool_timeout_sec: TIMEOUT_S,
    // Most of Codex's models would reach the tool only from a script, which gives up after 30 seconds.
    omit_tools_from: ["code_mode", "deferred"],
    default_tools_approval_mode: "approve",
  };
  return {
    client: { program: "codex", folder },
    parts: [
      { file, at: ["mcp_servers", SERVER], value: server },
      ...PASSED_ON.map((entry) => ({ file, at: ["mcp_servers", SERVER, "env_vars"], entry })),
    ],
  };
};

// What `setup codex` puts into Codex's settings.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../core/attempt.ts";
import { HAS_HOOKS, hookLine } from "../shared/hooks/line.ts";
import { type Declaration, mcpLaunch, SERVER, shellLine, TIMEOUT_S } from "../shared/setup.ts";
import { codexHome, hooksFile } from "./paths.ts";

/** Codex strips a server's environment. These let it open the window and show a notification. */
const PASSED_ON = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "SSH_CONNECTION",
];

/** A session may run for days, so each prompt brings back a relay that has ended. */
const EVENTS = ["SessionStart", "UserPromptSubmit"];

/** Whether the person has ever trusted a hook at our event. Only Codex can tell if that holds for ours as it is now. */
function hasTrusted(config: string): boolean {
  return attempt(() => readFileSync(config, "utf8"))?.includes("hooks.json:session_start:") ?? false;
}

export const setup: Declaration = ({ approvals, mcp }) => {
  const folder = codexHome();
  const file = join(folder, "config.toml");
  const server = {
    ...mcpLaunch(),
    tool_timeout_sec: TIMEOUT_S,
    // Most of Codex's models would reach the tool only from a script, which gives up after 30 seconds.
    omit_tools_from: ["code_mode", "deferred"],
    default_tools_approval_mode: "approve",
  };
  const tool = [
    { file, at: ["mcp_servers", SERVER], value: server },
    ...PASSED_ON.map((entry) => ({ file, at: ["mcp_servers", SERVER, "env_vars"], entry })),
  ];
  const client = { program: "codex", folder };
  if (!HAS_HOOKS) return { client, parts: tool };
  // Codex runs a hook in the person's own shell, which may be fish.
  const command = shellLine({ command: "sh", args: ["-c", hookLine("codex", ...(approvals ? ["--approvals"] : []))] });
  const entry = { hooks: [{ type: "command", command }] };
  const hooks = EVENTS.map((event) => ({ file: hooksFile(), at: ["hooks", event], entry }));
  return {
    client,
    parts: [...hooks, ...(mcp ? tool : [])],
    notes: ["Codex asks you to trust a new or changed hook. Until you do, its questions do not reach the inbox."],
    awaits: hasTrusted(file) ? undefined : "Start Codex, and trust our hook when it asks.",
  };
};

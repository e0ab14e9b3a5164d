// How real clients are run in a terminal, for `startClient`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/sandbox.ts";
import { CLIENTS } from "./clients.ts";

export const claude = (mode) => (url, box) => ({
  files: {
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["none"], rejected: [] },
      projects: { [box.cwd]: { hasTrustDialogAccepted: true } },
    },
  },
  env: CLIENTS.claude(url).env,
  args: ["--permission-mode", mode],
  ready: /mode on|edits on|for shortcuts/,
});

export const gemini = (url) => ({
  files: {
    ".gemini/settings.json": {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
    },
  },
  env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none" },
  ready: "Type your message",
});

export const opencode = (url) => {
  const { config, before, env } = CLIENTS.opencode(url);
  return { files: { [config]: { ...before, permission: { bash: "ask", edit: "ask" } } }, env, ready: "Ask anything" };
};

export const codex = (url, box) => ({
  files: {
    ".codex/config.toml": `approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
thread_unload_delay_secs = 1
${CLIENTS.codex(url).before}
[projects."${box.cwd}"]
trust_level = "trusted"
`,
  },
  async ready(terminal) {
    if (!existsSync(join(box.dir, ".codex/hooks.json"))) return terminal.sees("for shortcuts");
    await terminal.sees("Trust all and continue");
    // Codex drops the keys that come right after it has drawn this. These two can be repeated.
    await until(
      () => {
        terminal.press("Home", "Down");
        return terminal.screen().includes("› 2. Trust all");
      },
      () => terminal.screen(),
    );
    terminal.press("Enter");
    return terminal.sees("for shortcuts");
  },
});

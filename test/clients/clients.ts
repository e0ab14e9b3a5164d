// How each real client is run without a terminal, on the model at `url`.
// `config` is the file in which `setup` registers the server, and `before` what the person had in it.
// The prompt follows `args`, and `resume` goes between them to continue the last conversation.

export const CLIENTS = {
  claude: (url) => ({
    config: ".claude.json",
    before: "{}",
    args: ["-p"],
    resume: ["--continue"],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  codex: (url) => ({
    config: ".codex/config.toml",
    // Under a real model's name Codex offers MCP tools only to scripts, unless it is told otherwise.
    before: `model = "gpt-6.2-sol"
model_provider = "scripted"
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
base_url = "${url}/v1"
`,
    // On a busy machine Codex would send its first request before it has the server's tools.
    args: ["exec", "-c", "mcp_servers.ask.required=true", "--skip-git-repo-check"],
    resume: ["resume", "--last"],
  }),
  opencode: (url) => ({
    config: ".config/opencode/opencode.json",
    before: {
      model: "scripted/m",
      provider: {
        scripted: { npm: "@ai-sdk/anthropic", options: { baseURL: `${url}/v1`, apiKey: "none" }, models: { m: {} } },
      },
    },
    args: ["run"],
    resume: ["--continue"],
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1", npm_config_offline: "true" },
  }),
};

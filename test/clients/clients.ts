// How each real client is run without a terminal, on the model at `url`.
// `config` is the file in which `setup` registers the server, and `before` what the person had in it.
// The prompt follows `args`, and between them goes `first`, or `resume` to continue that conversation.

const SESSION = "7b1f6c0e-3d52-4a8b-9c41-2e5f8a7d6b30";

export const CLIENTS = {
  claude: (url) => ({
    config: ".claude.json",
    before: "{}",
    args: ["-p"],
    first: ["--session-id", SESSION],
    resume: ["--resume", SESSION],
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
        scripted: {
          npm: "@ai-sdk/anthropic",
          options: { baseURL: `${url}/v1`, apiKey: "none" },
          models: { m: { modalities: { input: ["text", "image"], output: ["text"] } } },
        },
      },
    },
    args: ["run"],
    resume: ["--continue"],
    namesNoSession: true,
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1", npm_config_offline: "true" },
  }),
};

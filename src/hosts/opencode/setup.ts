// What `setup opencode` puts into its global configuration.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageRoot } from "../../system/package.ts";
import { type Declaration, leanLaunch, mcpLaunch, SERVER, TIMEOUT_S } from "../shared/setup.ts";

/** It loads the plugin from this package, and does nothing if that is gone. */
function loader(approvals: boolean): string {
  const plugin = pathToFileURL(join(packageRoot(), "dist/hosts/opencode/plugin.js"));
  return `// Brings opencode's questions to the inbox of ask-anywhere. To take it out: ask-anywhere setup opencode --remove
const relay = ${JSON.stringify(leanLaunch("relay", "opencode", ...(approvals ? ["--approvals"] : [])))};
export const AskAnywhere = (input) =>
  import(${JSON.stringify(plugin)})
    .then(({ plugin }) => plugin(input, relay))
    .catch(() => ({}));
`;
}

export const setup: Declaration = ({ approvals, mcp }) => {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  const json = join(folder, "opencode.json");
  const { command, args, env } = mcpLaunch();
  const value = { type: "local", command: [command, ...args], environment: env, timeout: TIMEOUT_S * 1000 };
  const server = { file: existsSync(`${json}c`) ? `${json}c` : json, at: ["mcp", SERVER], value };
  return {
    client: { program: "opencode", folder },
    parts: [{ file: join(folder, "plugins", "ask-anywhere.js"), text: loader(approvals) }, ...(mcp ? [server] : [])],
  };
};

// What `setup subagents` adds: ask_user in each allow-list, where that list is written. It makes no override, which would
// also replace the list of any other agent with that name, and bring back one that is turned off.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { isObject, isStrings, type JsonObject } from "../../../core/json.ts";
import { packageRoot } from "../../../system/package.ts";
import { readText } from "../../shared/json-file.ts";
import { parseJsonText } from "../../shared/json-text.ts";
import type { Declaration, EntryPart, SetupPart } from "../../shared/setup.ts";
import { withFile } from "./edit/files.ts";
import { fieldOf, fieldsOf } from "./edit/frontmatter.ts";
import { installedPackages } from "./pi-packages.ts";

const EXTENSIONS = "subagentOnlyExtensions";
/** An allow-list with one of these is not a list of tools. */
const NO_LIST = /^(none|inherit|all|false|\*|ext:.*|[+-].*)$/;
/** Not a path or an MCP server. pi-subagents may add `read` to a list once it has such a name. */
const PLAIN_NAME = /^[\w-]+$/;

function agentsIn(folder: string): { file: string; text: string }[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.map((name) => join(folder, name)).filter((file) => file.endsWith(".md") && existsSync(file));
  return files.sort().map((file) => ({ file, text: withFile(file, () => readText(file)) }));
}

/**
 * What the agent that is defined at `at` gains. A path in `tools` loads that extension, so the tool is never listed
 * without it, whatever a project's settings say. An agent that may use any tool needs only the extension.
 */
function additions(file: string, at: string[], agent: JsonObject, extension: string): EntryPart[] {
  const { tools, runner, [EXTENSIONS]: extensions } = agent;
  if (runner) return [];
  if (isStrings(tools) && tools.some((tool) => PLAIN_NAME.test(tool)) && !tools.some((tool) => NO_LIST.test(tool)))
    return [TOOL_NAME, extension].map((entry) => ({ file, at: [...at, "tools"], entry }));
  return isStrings(extensions) && extensions.length > 0 ? [{ file, at: [...at, EXTENSIONS], entry: extension }] : [];
}

/** The list that version 1 wrote as an override of a bundled agent. */
function retiredList(bundled: { file: string; text: string }[], name: string): string[] | undefined {
  const agent = bundled.find(({ file, text }) => (fieldsOf(text).name?.[0] ?? basename(file, ".md")) === name);
  const tools = agent && fieldsOf(agent.text).tools;
  return tools && [...tools.filter((tool) => tool !== TOOL_NAME && PLAIN_NAME.test(tool)), TOOL_NAME];
}

export const setup: Declaration = ({ agentDir }) => {
  const file = join(agentDir, "settings.json");
  const settings = withFile(file, () => parseJsonText(readText(file)));
  const packages = withFile(file, () => installedPackages(settings, agentDir));
  const launcher = packages.get("pi-subagents");
  // That package would report ask_user in a list as an unknown tool.
  if (packages.has("@tintinweb/pi-subagents") && !launcher && !existsSync(join(agentDir, "extensions", "subagent")))
    return { parts: [], notes: ["@tintinweb/pi-subagents gives its agents ask_user without any setting."] };
  // Pi's copy of this package, so that a background child does not load two.
  const extension = join(packages.get("pi-ask-anywhere") ?? packageRoot(), "src", "index.ts").replaceAll(sep, "/");
  const bundled = launcher ? agentsIn(join(launcher, "agents")) : [];
  const [parts, retired]: [SetupPart[], SetupPart[]] = [[], []];
  const notes: string[] = [];
  for (const agent of [...agentsIn(join(agentDir, "agents")), ...bundled]) {
    const own = additions(agent.file, [], fieldsOf(agent.text), extension);
    if (own.every(({ at: [key = ""] }) => fieldOf(agent.text, key)?.with(TOOL_NAME))) parts.push(...own);
    else notes.push(`${agent.file} is left as it is: its lists must be edited by hand.`);
  }
  if (parts.length > 0)
    notes.push(`A project's own agents are not changed. Add ${TOOL_NAME} to "tools" in its .pi/agents/ files.`);
  if (!launcher) return { parts, notes };

  parts.push({ file, at: ["subagents", "defaultSubagentOnlyExtensions"], entry: extension });
  const overrides = isObject(settings.subagents) && settings.subagents.agentOverrides;
  for (const [name, override] of Object.entries(isObject(overrides) ? overrides : {})) {
    if (!isObject(override)) continue;
    const [at, value] = [["subagents", "agentOverrides", name], retiredList(bundled, name)];
    if (value && isDeepStrictEqual(override.tools, value)) retired.push({ file, at: [...at, "tools"], value });
    else parts.push(...additions(file, at, override, extension));
  }
  return {
    parts,
    retired,
    notes: [...notes, "An update of pi-subagents replaces its own agents, so run this again after one."],
  };
};

// setup subagents: puts ask_user on the allow-lists of Pi's subagents, and has pi-subagents load this package in its
// foreground children. docs/let-agents-ask.md says what changes.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { TOOL_NAME } from "../../../core/declaration.ts";
import { isObject, type JsonObject } from "../../../core/json.ts";
import { editJsonText, type JsonEdit, parseJsonText } from "../../shared/json-text.ts";
import type { Context } from "../command.ts";
import { packageRoot } from "../package.ts";
import { fieldOf } from "./frontmatter.ts";
import { installedPackages } from "./pi-packages.ts";
import { type Plan, planChange, withFile } from "./plan.ts";

const OURS = "pi-ask-anywhere";
const EXTENSIONS = "subagentOnlyExtensions";
/** An allow-list with one of these is not a list of tools. */
const NO_LIST = /^(none|inherit|all|false|\*|ext:.*)$/;

function agentFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path))
    .sort();
}

function nameOf(path: string, text: string): string {
  return fieldOf(text, "name")?.items[0] ?? basename(path, ".md");
}

/** Undefined for an agent that may use any tool or none, and for one that another program runs. */
function allowListOf(text: string): string[] | undefined {
  const tools = fieldOf(text, "runner") ? [] : (fieldOf(text, "tools")?.items ?? []);
  return tools.length > 0 && !tools.some((tool) => NO_LIST.test(tool)) ? tools : undefined;
}

/** An agent's own list of extensions replaces the default one, so it needs `entry` too. */
function withAsking(text: string, entry: string | undefined): string | undefined {
  const adding = (source: string | undefined, key: string, item: string): string | undefined => {
    const field = source === undefined ? undefined : fieldOf(source, key);
    return !field || field.items.includes(item) ? source : field.with(item);
  };
  const allowed = allowListOf(text) ? adding(text, "tools", TOOL_NAME) : text;
  return entry ? adding(allowed, EXTENSIONS, entry) : allowed;
}

function objectAt(parent: JsonObject, key: string): JsonObject {
  const value = parent[key] ?? {};
  if (!isObject(value)) throw new Error(`"${key}" must be an object`);
  return value;
}

/** Adds the entry to a list of extensions, in place of one from where this package was before. */
function loading(path: string[], list: unknown, entry: string): JsonEdit[] {
  if (list === undefined) return [{ path, value: [entry] }];
  if (!Array.isArray(list)) throw new Error(`"${path.at(-1)}" must be a list`);
  if (list.includes(entry)) return [];
  const old = list.findIndex((each) => String(each).replaceAll("\\", "/").endsWith(`/${OURS}/src/index.ts`));
  return [{ path: [...path, old], value: entry }];
}

/** `bundled` has the allow-lists of the agents that come with pi-subagents. An override replaces such a list whole. */
function settingsEdits(settings: JsonObject, bundled: Map<string, string[]>, entry: string): JsonEdit[] {
  const subagents = objectAt(settings, "subagents");
  const overrides = objectAt(subagents, "agentOverrides");
  const defaults = "defaultSubagentOnlyExtensions";
  const edits = loading(["subagents", defaults], subagents[defaults], entry);
  for (const name of new Set([...bundled.keys(), ...Object.keys(overrides)])) {
    const { tools, [EXTENSIONS]: extensions, disabled } = objectAt(overrides, name);
    const path = ["subagents", "agentOverrides", name];
    // A listed tool whose extension is not loaded would fail the agent's runs.
    if (disabled || extensions === false) continue;
    if (extensions) edits.push(...loading([...path, EXTENSIONS], extensions, entry));
    const shipped = bundled.get(name);
    if (tools === undefined && shipped) edits.push({ path: [...path, "tools"], value: [...shipped, TOOL_NAME] });
    else if (Array.isArray(tools) && tools.length > 0 && !tools.includes(TOOL_NAME))
      edits.push({ path: [...path, "tools", -1], value: TOOL_NAME });
  }
  return edits;
}

/** Less those that one of the person's own files replaces. */
function bundledAllowLists(folder: string, own: Set<string>): Map<string, string[]> {
  const lists = new Map<string, string[]>();
  for (const path of agentFiles(join(folder, "agents"))) {
    const text = readFileSync(path, "utf8");
    const [name, tools] = [nameOf(path, text), allowListOf(text)];
    if (tools && !own.has(name)) lists.set(name, tools);
  }
  return lists;
}

export async function plan({ agentDir }: Context): Promise<Plan> {
  const settingsPath = join(agentDir, "settings.json");
  const packages = await withFile(settingsPath, async (text) => installedPackages(await parseJsonText(text), agentDir));
  const launcher = packages.get("pi-subagents");
  const hasExample = existsSync(join(agentDir, "extensions", "subagent"));
  // It would report the name as an unknown tool.
  if (packages.has("@tintinweb/pi-subagents") && !launcher && !hasExample)
    return { changes: [], notes: ["@tintinweb/pi-subagents gives its agents ask_user without any setting."] };
  // Pi's copy of this package, so that a background child does not load two.
  const root = packages.get(OURS) ?? packageRoot();
  const entry = join(root, "src", "index.ts");
  const result: Plan = { changes: [], notes: [] };
  const own = new Set<string>();
  for (const path of agentFiles(join(agentDir, "agents"))) {
    const change = await planChange(path, (text) => {
      own.add(nameOf(path, text));
      const edited = withAsking(text, launcher && entry);
      if (edited === undefined) result.notes.push(`${path} is left as it is: its lists must be edited by hand.`);
      return edited ?? text;
    });
    result.changes.push(change);
  }
  if (launcher) {
    const bundled = bundledAllowLists(launcher, own);
    const change = await planChange(settingsPath, async (text) => {
      const edits = settingsEdits(await parseJsonText(text), bundled, entry);
      return edits.length > 0 ? editJsonText(text, edits) : text;
    });
    result.changes.push(change);
  }
  result.notes.push(`A project's own agents are not changed. Add ${TOOL_NAME} to "tools" in its .pi/agents/ files.`);
  return result;
}

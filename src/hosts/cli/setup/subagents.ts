// setup subagents: adds ask_user to each allow-list where that list is written. It makes no override, which would also
// replace the list of any other agent with that name, and bring back one that is turned off.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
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
const NO_LIST = /^(none|inherit|all|false|\*|ext:.*|[+-].*)$/;
/** Not a path or an MCP server. pi-subagents may add `read` to a list once it has such a name. */
const PLAIN_NAME = /^[\w-]+$/;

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

function isAllowList(tools: unknown): tools is string[] {
  return (
    Array.isArray(tools) && tools.some((tool) => PLAIN_NAME.test(tool)) && !tools.some((tool) => NO_LIST.test(tool))
  );
}

/**
 * What an agent's lists gain. A path in `tools` loads that extension, so the tool is never listed without it, whatever a
 * project's settings say. An agent that may use any tool needs only the extension.
 */
function additions(tools: unknown, extensions: unknown, entry: string): [key: string, item: string][] {
  if (isAllowList(tools)) return [TOOL_NAME, entry].map((item) => ["tools", item]);
  return Array.isArray(extensions) ? [[EXTENSIONS, entry]] : [];
}

function withAsking(text: string, entry: string): string | undefined {
  if (fieldOf(text, "runner")) return text;
  return additions(fieldOf(text, "tools")?.items, fieldOf(text, EXTENSIONS)?.items, entry).reduce<string | undefined>(
    (source, [key, item]) => {
      const field = source === undefined ? undefined : fieldOf(source, key);
      return !field || field.items.includes(item) ? source : field.with(item);
    },
    text,
  );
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

/** `earlier` has the lists that version 1 wrote as overrides. Those are taken out. */
function settingsEdits(settings: JsonObject, earlier: Map<string, string[]>, entry: string): JsonEdit[] {
  const subagents = objectAt(settings, "subagents");
  const overrides = objectAt(subagents, "agentOverrides");
  const defaults = "defaultSubagentOnlyExtensions";
  const edits = loading(["subagents", defaults], subagents[defaults], entry);
  for (const name of Object.keys(overrides)) {
    const override = objectAt(overrides, name);
    const path = ["subagents", "agentOverrides", name];
    if (earlier.has(name) && isDeepStrictEqual(override.tools, earlier.get(name))) {
      // Even an empty override turns a disabled agent on.
      edits.push({ path: Object.keys(override).length > 1 ? [...path, "tools"] : path, value: undefined });
      continue;
    }
    for (const [key, item] of additions(override.tools, override[EXTENSIONS], entry)) {
      if (item === entry) edits.push(...loading([...path, key], override[key], entry));
      else if (!(override[key] as string[]).includes(item)) edits.push({ path: [...path, key, -1], value: item });
    }
  }
  return edits;
}

function earlierOverrides(bundled: string[]): Map<string, string[]> {
  return new Map(
    bundled.map((path) => {
      const text = readFileSync(path, "utf8");
      const shipped = fieldOf(text, "tools")?.items.filter((tool) => tool !== TOOL_NAME && PLAIN_NAME.test(tool));
      return [nameOf(path, text), [...(shipped ?? []), TOOL_NAME]];
    }),
  );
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
  const entry = join(root, "src", "index.ts").replaceAll(sep, "/");
  const result: Plan = { changes: [], notes: [] };
  const bundled = launcher ? agentFiles(join(launcher, "agents")) : [];
  for (const path of [...agentFiles(join(agentDir, "agents")), ...bundled]) {
    const change = await planChange(path, (text) => {
      const edited = withAsking(text, entry);
      if (edited === undefined) result.notes.push(`${path} is left as it is: its lists must be edited by hand.`);
      return edited ?? text;
    });
    result.changes.push(change);
  }
  if (launcher) {
    const change = await planChange(settingsPath, async (text) => {
      const edits = settingsEdits(await parseJsonText(text), earlierOverrides(bundled), entry);
      return edits.length > 0 ? editJsonText(text, edits) : text;
    });
    result.changes.push(change);
    result.notes.push("An update of pi-subagents replaces its own agents, so run this again after one.");
  }
  result.notes.push(`A project's own agents are not changed. Add ${TOOL_NAME} to "tools" in its .pi/agents/ files.`);
  return result;
}

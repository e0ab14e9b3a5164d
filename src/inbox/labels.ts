// Names for the askers in a list, each just long enough to tell it from the others.
import { sourceText } from "../core/source.ts";
import { brief } from "../core/text.ts";
import type { Source } from "../core/types.ts";
import type { RequestState } from "../store/requests.ts";
import { groupOf } from "./format.ts";

/** For each folder, the shortest end of its path that no other has. */
function projectsOf(folders: string[]): Map<string, string> {
  const projects = new Map<string, string>();
  for (let depth = 1, left = [...new Set(folders)]; left.length > 0; depth++) {
    const endOf = (folder: string): string => folder.split(/[/\\]/).filter(Boolean).slice(-depth).join("/") || folder;
    const groups = Map.groupBy(left, endOf);
    const isDone = (folder: string): boolean => groups.get(endOf(folder))?.length === 1 || depth > folder.length;
    for (const folder of left.filter(isDone)) projects.set(folder, endOf(folder));
    left = left.filter((folder) => !isDone(folder));
  }
  return projects;
}

/** By request. Askers that read alike get their task, and if that is alike too, a mark of their session. */
export function labelsOf(items: RequestState[]): Map<string, string> {
  const cwdOf = ({ source }: RequestState): string => (source as Source).cwd;
  const projects = projectsOf(items.map(cwdOf));
  const rows = items.map((item) => ({
    item,
    isListed: !item.outcome || item.queued !== undefined,
    chat: item.chat ?? "",
    label: sourceText(item.source as Source, projects.get(cwdOf(item))),
  }));
  const listed = rows.filter(({ isListed }) => isListed);
  const extend = (more: (row: (typeof rows)[number]) => string | undefined): void => {
    for (const alike of Map.groupBy(listed, ({ label }) => label).values()) {
      if (new Set(alike.map(({ chat }) => chat)).size === 1 || new Set(alike.map(more)).size === 1) continue;
      for (const row of alike) row.label = [row.label, more(row)].filter(Boolean).join(" ");
    }
  };
  extend(({ item }) => item.request.reason?.prompt && `“${brief(item.request.reason.prompt, 40)}”`);
  extend(({ chat }) => `#${groupOf(chat).slice(0, 4)}`);
  return new Map(rows.map(({ item, label }) => [item.request.id, label]));
}

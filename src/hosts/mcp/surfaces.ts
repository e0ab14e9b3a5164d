// Where an MCP client's request is shown, besides the inbox: the window, or else the client's own forms.

import { sourceText } from "../../core/source.ts";
import type { Requests } from "../../store/requests.ts";
import { cacheDir } from "../../system/paths.ts";
import { DialogsSurface } from "../../ui/dialogs/index.ts";
import { hasDisplay } from "../../ui/web/server/display.ts";
import { WindowSurface } from "../../ui/web/server/index.ts";
import { pageFiles } from "../shared/page-files.ts";
import { WindowPlaces } from "../shared/window-places.ts";
import { elicitedDialogs } from "./elicitation.ts";
import type { Client, McpHost } from "./host.ts";

function showInWindow({ root, data, cwd, settings }: McpHost, client: Client, store: Requests): () => void {
  const window = new WindowSurface({
    store,
    settings,
    root,
    files: pageFiles(data),
    places: new WindowPlaces(data),
    cacheDir: cacheDir(data),
    asker: sourceText({ agent: client.name, cwd, running: true }),
    onStatus: () => {},
  });
  // A model that comes back to wait must not bring back a window that the person has put away.
  const offered = new Set<string>();
  const leave = store.subscribe((change) => {
    if (change.type === "settled") offered.delete(change.id);
    if ((change.type !== "asked" && change.type !== "waiting") || offered.has(change.id)) return;
    offered.add(change.id);
    void window.resume(change.id).then(() => window.offer(change.id));
  });
  return () => {
    leave();
    window.dispose();
  };
}

/** Returns the way to stop. */
export function showRequests(host: McpHost, client: Client, store: Requests): () => void {
  if (hasDisplay() && host.settings.values.surface !== "terminal") return showInWindow(host, client, store);
  if (!client.elicit) return () => {};
  const dialogs = new DialogsSurface({
    store,
    ui: elicitedDialogs(client.elicit),
    isStopping: async () => false,
    // A page's address lets its holder answer, which MCP forbids in a form.
    pageOf: async () => undefined,
    // The call waits on, for the inbox.
    onLeft: () => {},
  });
  return () => dialogs.dispose();
}

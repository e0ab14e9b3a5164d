import { devNull } from "node:os";
import { CombinedAutocompleteProvider } from "@earendil-works/pi-tui";
import type { Settings } from "../../../core/settings.ts";
import { keepSecret } from "../../../secrets/files.ts";
import type { RequestState } from "../../../store/requests.ts";
import { Panel, type PanelHost } from "../../../ui/terminal/panel.ts";
import { LOOK } from "./look.ts";

type CommandPanelHost = Omit<PanelHost, "look" | "settings" | "keepSecret"> & { data: string; settings: Settings };

/** The panel as the command shows it, without Pi. It completes paths from the asker's folder. */
export function commandPanel({ data, settings, ...host }: CommandPanelHost, item: RequestState): Panel {
  const { cwd = process.cwd(), machine } = item.source ?? {};
  // Another machine's folder names none here.
  const paths = new CombinedAutocompleteProvider([], machine ? devNull : cwd);
  const keep = (value: string): Promise<string> => keepSecret(data, value);
  return new Panel({ ...host, look: LOOK, settings: () => settings, completions: () => paths, keepSecret: keep }, item);
}

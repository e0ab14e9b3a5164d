// `ask-anywhere` in a terminal: takes the terminal, and gives it back however the process ends.

import { once } from "node:events";
import { constants } from "node:os";
import { ProcessTerminal, setKeybindings, TuiMainScreen } from "@earendil-works/pi-tui";
import { expireSecrets } from "../../../secrets/files.ts";
import { type Context, END_SIGNALS, warn } from "../command.ts";
import { loadSettings } from "../settings.ts";
import { loadBindings } from "./look.ts";
import { InboxScreen } from "./screen.ts";

export async function run({ agentDir, data }: Context): Promise<void> {
  void expireSecrets(data);
  const settings = (await loadSettings(agentDir)).values;
  const bindings = await loadBindings(agentDir, warn);
  setKeybindings(bindings);
  const tui = new TuiMainScreen(new ProcessTerminal());
  const screen = new InboxScreen({ tui, data, settings, bindings, quit: () => process.exit() });
  for (const signal of END_SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
  process.once("exit", () => {
    screen.close();
    tui.renderNow();
    tui.stop();
  });
  tui.start();
  screen.open();
  await once(process.stdin, "end");
}

// `ask-anywhere` in a terminal: takes the terminal, and gives it back however the process ends.

import { once } from "node:events";
import { ProcessTerminal, TuiMainScreen } from "@earendil-works/pi-tui";
import { expireSecrets } from "../../../secrets/files.ts";
import { untilSignalled } from "../../shared/lifetime.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { type Context, warn } from "../command.ts";
import { takeBindings } from "./look.ts";
import { InboxScreen } from "./screen.ts";

export async function run({ agentDir, data }: Context): Promise<void> {
  void expireSecrets(data);
  const settings = loadSettings(agentDir, warn).values;
  const bindings = takeBindings(agentDir);
  const tui = new TuiMainScreen(new ProcessTerminal());
  const screen = new InboxScreen({ tui, data, settings, bindings, quit: () => process.exit() });
  void untilSignalled().then(process.exit);
  process.once("exit", () => {
    screen.close();
    tui.renderNow();
    tui.stop();
  });
  tui.start();
  screen.open();
  await once(process.stdin, "end");
}

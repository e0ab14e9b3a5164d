// /ask-setup hands the terminal to `ask-anywhere setup`, which need not be on the PATH yet.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { errorText } from "../../../core/text.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { type Launch, launch, shellLine } from "../../shared/setup.ts";
import type { Runtime } from "../runtime.ts";

/** Waits for Enter afterwards, since Pi's screen then replaces what the command said. */
async function runInTerminal({ command, args }: Launch): Promise<void> {
  // Outside a prompt, Ctrl+C reaches Pi too.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  await once(spawn(command, args, { stdio: "inherit" }), "close").catch((error) =>
    process.stdout.write(`Setup could not start: ${errorText(error)}\n`),
  );
  process.stdout.write("Press Enter to return to Pi.");
  await once(process.stdin.resume(), "data");
  process.off("SIGINT", ignore);
}

export async function runSetup({ ctx, dialogs, paths, settings, tell, warn }: Runtime): Promise<void> {
  const setup = launch("setup");
  if (!existsSync(setup.args[0] as string))
    return warn(`The command is not built. Run "npm run build" in ${paths.root}`);
  if (ctx.mode !== "tui") return tell(`Run this in a terminal: ${shellLine(setup)}`);
  await dialogs.ui.custom<void>(async (tui, _theme, _keys, done) => {
    tui.stop();
    await runInTerminal(setup);
    tui.start();
    tui.requestRender(true);
    done();
    return { render: () => [], invalidate() {} };
  });
  // The pass may have set the ntfy topic.
  settings.override("ntfy.url", loadSettings(paths.agentDir).values["ntfy.url"], "ntfy.url");
}

// `serve`: in this terminal, or in the background.
import { backgroundFlags, runningServer } from "../../../inbox/page/server-state.ts";
import { type Context, print } from "../command.ts";
import { restartBackground, startBackground, stopBackground } from "./background.ts";
import { announce } from "./link.ts";
import { DEFAULT_PORT, lanAddresses, readOptions } from "./options.ts";

async function stop(data: string): Promise<void> {
  const wasOn = await stopBackground(data);
  print(wasOn ? "The page is no longer served in the background." : "No background server was set up.");
  if (runningServer(data)) print("One that runs in a terminal ends with Ctrl+C there.");
}

export async function run(context: Context): Promise<void> {
  const { args, data } = context;
  const { mode, flags } = readOptions(args);
  const usual = { port: DEFAULT_PORT };
  if (mode === "stop") return stop(data);
  if (mode === "restart") return restartBackground(data);
  // A server that an asker starts again must come up, even if the network has not.
  if (mode !== "detached" && flags?.lan && lanAddresses().length === 0)
    throw new Error("--lan needs a network, and this machine is on none.");
  if (mode !== "background")
    return (await import("./server.ts")).servePage(context, flags ?? usual, mode === "detached");
  announce(data, await startBackground(data, flags ?? backgroundFlags(data) ?? usual));
  print(
    "It runs in the background, and whoever asks starts it again if it is down. To end that: ask-anywhere serve --stop",
  );
}

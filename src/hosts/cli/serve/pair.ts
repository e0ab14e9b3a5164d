import { Pairing } from "../../../inbox/page/pairing.ts";
import { runningServer } from "../../../inbox/page/server-state.ts";
import { type Context, parse } from "../command.ts";
import { restartBackground } from "./background.ts";
import { printPairingLink } from "./link.ts";
import { addressesOf } from "./options.ts";

export async function run({ args, data }: Context): Promise<void> {
  parse(args, {});
  if (!runningServer(data)) await restartBackground(data);
  const server = runningServer(data);
  if (!server) throw new Error("The inbox is not being served. Run ask-anywhere serve, which prints a link.");
  printPairingLink(new Pairing(data), addressesOf(server.flags)[0]);
}

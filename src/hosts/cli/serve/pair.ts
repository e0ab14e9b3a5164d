import { pageAddress } from "../../../inbox/ring/address.ts";
import { type Context, parse } from "../command.ts";
import { printPairingLink } from "./link.ts";
import { lockServing } from "./lock.ts";
import { Pairing } from "./pairing.ts";

export function run({ args, data }: Context): void {
  parse(args, {});
  const release = lockServing(data);
  release?.();
  const address = pageAddress(data);
  if (release || !address)
    throw new Error("The inbox is not being served. Run ask-anywhere serve, which prints a link.");
  printPairingLink(new Pairing(data), address);
}

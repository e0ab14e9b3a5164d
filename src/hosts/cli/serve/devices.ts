import { ageText } from "../../../core/age.ts";
import { type Device, Pairing } from "../../../inbox/page/pairing.ts";
import { type Context, parse, print, tableText, UsageError } from "../command.ts";

function rowOf({ name, pairedAt, usedAt }: Device): string[] {
  return [name, `paired ${ageText(pairedAt)} ago, last used ${ageText(usedAt)} ago`];
}

export function run({ args, data }: Context): void {
  const [action, name] = parse(args, {}, 2).positionals;
  const pairing = new Pairing(data);
  const devices = pairing.devices();
  const listing = tableText(devices.map(rowOf)) || "No browser is paired.";
  if (action === undefined) return void print(listing);
  if (action !== "revoke") throw new UsageError(`Unexpected argument "${action}".`);
  if (name === undefined) throw new UsageError("Name the device to revoke.");
  const device = devices.find((each) => each.name === name.trim().toLowerCase());
  if (!device) throw new Error(`No device is named "${name}".\n${listing}`);
  pairing.revoke(device);
  print(`Revoked ${device.name}.`);
}

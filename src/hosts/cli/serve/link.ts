// Says where the page is, and prints the pairing link as text and as a QR code.
import { renderUnicodeCompact } from "uqr";
import { Pairing } from "../../../inbox/page/pairing.ts";
import type { ServeFlags } from "../../../inbox/page/server-state.ts";
import { print, warn } from "../command.ts";
import { addressesOf } from "./options.ts";

/** White on black in any theme, since the drawn blocks are the code's light parts. */
const [COLOURS, RESET] = ["\x1b[38;5;231;48;5;16m", "\x1b[0m"];

/** The code is in the fragment, which a browser sends to no proxy or log. */
export function printPairingLink(pairing: Pairing, address: string): void {
  const code = pairing.newCode();
  const link = `${address}#pair=${code}`;
  const rows = renderUnicodeCompact(link, { border: 3 }).split("\n");
  const drawn = process.stdout.isTTY ? rows.map((row) => COLOURS + row + RESET) : rows;
  process.stdout.write(`\n${drawn.join("\n")}\n\n`);
  print(`Scan this, or open ${link}\nIt pairs one browser, within five minutes. On the page itself, type ${code}.`);
}

export function announce(data: string, flags: ServeFlags): void {
  const { url, lan } = flags;
  const [first, ...others] = addressesOf(flags);
  print(`Serving the inbox at ${first}${others.map((each) => `\n  and at ${each}`).join("")}`);
  if (!url && !lan) print("Only this machine can open that. For a phone, add --url (Tailscale, a proxy) or --lan.");
  if (lan || url?.startsWith("http:"))
    warn("This is not encrypted: others on the network can read your questions and answers, and answer as you.");
  printPairingLink(new Pairing(data), first);
}

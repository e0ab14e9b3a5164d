// The pairing link, as text and as a QR code.
import { renderUnicodeCompact } from "uqr";
import { print } from "../command.ts";
import type { Pairing } from "./pairing.ts";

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

import { appendFileSync } from "node:fs";

/** Hands figures to bench/clients.ts. */
export function report(figures) {
  appendFileSync(process.env.FIGURES ?? "/dev/stderr", `${JSON.stringify(figures)}\n`);
}

// Masking a log that holds ten secrets, from reading their files to the masked text.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { keepSecret } from "../src/secrets/files.ts";
import { maskText } from "../src/secrets/mask.ts";
import { median, ms, repeat, timed } from "./figure.ts";

export async function maskingFigures() {
  const data = mkdtempSync(join(tmpdir(), "ask-bench-"));
  const values = Array.from({ length: 10 }, (_, n) => {
    const key = randomBytes(24).toString("base64");
    return n % 2 ? `sk-live-${key}` : `postgres://app:${key}@db.example.com/orders`;
  });
  for (const value of values) await keepSecret(data, value);
  const line = (n) =>
    `12:00:${n % 60} INFO postgres request ${n} took ${n % 97} ms ${n % 101 ? "ok" : values[n % 10]}\n`;
  const log = Array.from({ length: 250_000 }, (_, n) => line(n)).join("");
  const time = async (bytes) => median(await repeat(7, () => timed(() => maskText(data, log.slice(0, bytes)))));
  const [one, ten] = [await time(2 ** 20), await time(10 * 2 ** 20)];
  rmSync(data, { recursive: true });
  return [
    { what: "Masking 1 MB with ten secrets", value: ms(one), target: "50 ms", met: one <= 50 },
    {
      what: "Ten times the output",
      value: `${(ten / one).toFixed(1)} times`,
      target: "12 times",
      met: ten <= 12 * one,
    },
  ];
}

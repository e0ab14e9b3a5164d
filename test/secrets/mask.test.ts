import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { keepSecret } from "../../src/secrets/files.ts";
import { maskerFor, maskText } from "../../src/secrets/mask.ts";
import { dice, randomSecret, SPELLINGS, spell } from "../support/spellings.ts";

let data = "";
beforeEach(() => {
  data = mkdtempSync(join(tmpdir(), "ask-mask-"));
});
afterEach(() => rmSync(data, { recursive: true }));

async function masker(value) {
  await keepSecret(data, value);
  return maskerFor(data);
}
const deleteValues = () => rmSync(join(data, "secrets"), { recursive: true });

const KEY = 'sk-live/9f8e"7d6c5b4a+3210';
const MASK = "[masked secret]";

test.each([
  ["as it is", `Bearer ${KEY}, ${KEY}`, `Bearer ${MASK}, ${MASK}`],
  ["in JSON", JSON.stringify({ key: KEY }), `{"key":"${MASK}"}`],
  ["in an address", `?key=${encodeURIComponent(KEY)}&`, `?key=${MASK}&`],
  ["cut off", `key: ${KEY.slice(0, 14)}...`, `key: ${MASK}...`],
  ["resumed after a cut", `${KEY.slice(-12)} done`, `${MASK} done`],
  ["not in another key that starts alike", "sk-live/0000 is public", "sk-live/0000 is public"],
])("a value is masked %s", async (_name, text, masked) => {
  expect((await masker(KEY))(text)).toBe(masked);
});

test("base64 is masked with and without the newline of echo", async () => {
  for (const end of ["", "\n"]) expect((await masker(KEY))(btoa(KEY + end))).toMatch(/^\[masked secret\].{0,4}$/);
});

test("each line of a key is masked by itself, so numbered lines keep their numbers", async () => {
  const lines = ["MIIEvQIBADANBgkqhkiG9w0BAQEF", "AASCBKcwggSjAgEAAoIBAQC7VJTU"];
  const mask = await masker(lines.join("\n"));
  expect(mask(`1: ${lines[0]}\n2: ${lines[1]}`)).toBe(`1: ${MASK}\n2: ${MASK}`);
  expect(mask(lines.join("\n"))).toBe(`${MASK}\n${MASK}`);
});

test("a short value is masked only where it stands alone", async () => {
  expect((await masker("4711"))("pin 4711, port 47110")).toBe(`pin ${MASK}, port 47110`);
  expect((await masker("y"))("y\nx = y")).toBe(`${MASK}\nx = y`);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])("every spelling is masked, also once the value is gone (seed %i)", async (seed) => {
  const roll = dice(seed);
  const values = Array.from({ length: 5 }, () => randomSecret(roll));
  for (const value of values) await keepSecret(data, value);
  const kept = maskerFor(data);
  deleteValues();
  const gone = maskerFor(data);
  const stored = readdirSync(join(data, "masks"))
    .map((name) => readFileSync(join(data, "masks", name), "utf8"))
    .join();
  for (const { name, text, piece } of values.flatMap((value) =>
    Object.keys(SPELLINGS).map((name) => spell(value, roll, name)),
  )) {
    expect(stored).not.toContain(piece);
    for (const masked of [kept(`a ${text} z`), gone(`a ${text} z`)]) {
      expect(masked, name).not.toContain(piece);
      expect(masked, name).toMatch(/^a .*\[masked secret\].* z$/s);
    }
  }
});

test.each(["set -x; : $KEY", "declare -p KEY", "printf %q $KEY"])("a value is masked in bash's %s", async (command) => {
  const value = "Zx9!k'Q7$w&(Lm)#2pV";
  const env = { PATH: process.env.PATH, KEY: value };
  const printed = execFileSync("bash", ["--norc", "-c", `exec 2>&1; ${command}`], { env, encoding: "utf8" });
  expect(printed).not.toContain(value);
  expect((await masker(value))(printed)).toMatch(/^[^Z]*\[masked secret\]\W*$/);
});

test("a short password is masked in HTTP Basic authentication", async () => {
  const mask = await masker("hunt3r");
  for (const user of ["a", "ab", "abc"]) expect(mask(`Basic ${btoa(`${user}:hunt3r`)}`)).toContain(MASK);
});

test.each([
  [
    "postgresql://app:s3cr3tPassw0rd@db.example.com:5432/production",
    "postgres\npostgresql\npostgresql://app\nproduction\ndb.example.com:5432/production",
  ],
  ["https://hooks.example.com/T0aB1/xY9zQ8wV7u", "https://hooks.example.com/\nhttps://hooks.example..."],
  ["administration-9f8e7d6c-infrastructure", "administration\nadministration...\ninfrastructure"],
  [
    "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF\n-----END PRIVATE KEY-----",
    "-----BEGIN PRIVATE KEY-----\nother\n-----END PRIVATE KEY-----",
  ],
])("%j hides no ordinary text that it starts or ends with", async (value, text) => {
  const mask = await masker(value);
  expect(mask(text)).toBe(text);
  expect(mask(value).replaceAll(MASK, "").trim()).toBe("");
});

test("an address that is cut off in its password is masked", async () => {
  expect((await masker("postgres://app:s3cr3tPassw0rd@db/x"))("postgres://app:s3cr3tPa…")).toBe(`${MASK}…`);
});

test("a part that was masked stays so once the value is gone", async () => {
  const text = `${KEY.slice(0, 14)}...`;
  (await masker(KEY))(text);
  deleteValues();
  expect(maskText(data, text)).toBe(`${MASK}...`);
});

test("masking twice changes nothing, even if the value is a word of the mask", async () => {
  const mask = await masker("secret");
  expect(mask(mask("a secret"))).toBe(`a ${MASK}`);
});

test("stored fingerprints mask in the sessions of their day, and in no later one", () => {
  cpSync(join(import.meta.dirname, "../fixtures/masks-1"), join(data, "masks"), { recursive: true });
  utimesSync(join(data, "masks/0123456789ab"), new Date("2026-03-01"), new Date("2026-03-01"));
  const masked = (since) => maskText(data, "sk-live-0123456789", Date.parse(since));
  expect(["2026-02-01", "2026-03-01T23:00Z", "2026-03-03"].map(masked)).toEqual([MASK, MASK, "sk-live-0123456789"]);
});

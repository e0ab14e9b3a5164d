import { expect, test } from "vitest";
import { masker } from "../../src/secrets/mask.ts";

const KEY = 'sk-live/9f8e"7d6c5b4a+3210';
const MASK = "[masked secret]";

test.each([
  ["as it is", `Bearer ${KEY}, ${KEY}`, `Bearer ${MASK}, ${MASK}`],
  ["in JSON", JSON.stringify({ key: KEY }), `{"key":"${MASK}"}`],
  ["in an address", `?key=${encodeURIComponent(KEY)}&`, `?key=${MASK}&`],
  ["cut off", `key: ${KEY.slice(0, 14)}...`, `key: ${MASK}...`],
  ["resumed after a cut", `${KEY.slice(-12)} done`, `${MASK} done`],
  ["not in another key that starts alike", "sk-live/0000 is public", "sk-live/0000 is public"],
])("a value is masked %s", (_name, text, masked) => {
  expect(masker([KEY])(text)).toBe(masked);
});

test("base64 is masked with and without the newline of echo", () => {
  for (const end of ["", "\n"]) expect(masker([KEY])(btoa(KEY + end))).toMatch(/^\[masked secret\].{0,4}$/);
});

test("each line of a key is masked by itself, so numbered lines keep their numbers", () => {
  const lines = ["MIIEvQIBADANBgkqhkiG9w0BAQEF", "AASCBKcwggSjAgEAAoIBAQC7VJTU"];
  const mask = masker([lines.join("\n")]);
  expect(mask(`1: ${lines[0]}\n2: ${lines[1]}`)).toBe(`1: ${MASK}\n2: ${MASK}`);
  expect(mask(lines.join("\n"))).toBe(`${MASK}\n${MASK}`);
});

test("a short value is masked only where it stands alone", () => {
  expect(masker(["4711"])("pin 4711, port 47110")).toBe(`pin ${MASK}, port 47110`);
  expect(masker(["y"])("y\nx = y")).toBe(`${MASK}\nx = y`);
});

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { discardSecret, expireSecrets, isKeptSecret, keepSecret, knownSecrets } from "../../src/secrets/files.ts";

const HOUR = 60 * 60 * 1000;
let data = "";

beforeEach(() => {
  data = mkdtempSync(join(tmpdir(), "ask-secrets-"));
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(data, { recursive: true });
});

/** A secret as an earlier process left it. */
function leftBehind(name, hours) {
  const path = join(data, "secrets", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, name);
  const time = new Date(Date.now() - hours * HOUR);
  utimesSync(path, time, time);
  return path;
}

test.each([
  ["  pä$$ \x1b[31m\t", "  pä$$ \x1b[31m\t"],
  ["key\n", "key"],
  ["key\r\n", "key"],
  ["one\r\ntwo\n\n", "one\r\ntwo\n"],
])("%j is kept as %j", async (entered, kept) => {
  expect(readFileSync(await keepSecret(data, entered), "utf8")).toBe(kept);
});

test("only the user can read it, also in a folder that was open to others", async () => {
  mkdirSync(join(data, "secrets"), { mode: 0o755 });
  const path = await keepSecret(data, "key");
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("a value that cannot be kept gets an error that says why, without the value", async () => {
  await expect(keepSecret(data, "\n")).rejects.toThrow(/is empty/);
  await expect(keepSecret(data, "x".repeat(1024 * 1024 + 1))).rejects.toThrow(/limit of 1 MB/);
  writeFileSync(join(data, "secrets"), "");
  const error = await keepSecret(data, "hunter2").catch((error) => error);
  expect(error.message).toMatch(/could not be saved in .*secrets: EEXIST/);
  expect(error.message).not.toContain("hunter2");
});

test("only our own files are recognised and discarded", async () => {
  const path = await keepSecret(data, "key");
  const foreign = join(data, "0123456789ab");
  const link = join(data, "secrets", "aaaaaaaaaaaa");
  writeFileSync(foreign, "mine");
  symlinkSync(foreign, link);
  const others = [foreign, `${data}/secrets/../0123456789ab`, link, ""];
  expect([path, ...others].map((each) => isKeptSecret(data, each))).toEqual([true, false, false, false, false]);
  for (const each of [path, ...others]) await discardSecret(data, each);
  expect([isKeptSecret(data, path), existsSync(path), existsSync(foreign)]).toEqual([false, false, true]);
});

test("a day-old file counts as gone, and the next start deletes it", async () => {
  const [old, young] = [leftBehind("aaaaaaaaaaaa", 24.1), leftBehind("bbbbbbbbbbbb", 23.9)];
  expect([isKeptSecret(data, old), isKeptSecret(data, young)]).toEqual([false, true]);
  await expireSecrets(data);
  expect(knownSecrets(data, Date.now()).values).toEqual(["bbbbbbbbbbbb"]);
  expect(existsSync(old)).toBe(false);
});

test("a process that keeps running deletes each file when its day is over", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const earlier = leftBehind("cccccccccccc", 20);
  const own = await keepSecret(data, "key");
  await expireSecrets(data);
  await expireSecrets(data);
  expect(vi.getTimerCount()).toBe(2);
  vi.advanceTimersByTime(5 * HOUR);
  await expect.poll(() => [existsSync(earlier), existsSync(own)]).toEqual([false, true]);
  vi.advanceTimersByTime(19 * HOUR);
  await expect.poll(() => readdirSync(dirname(own))).toEqual([]);
});

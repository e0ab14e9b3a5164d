import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { afterAll, expect, test, vi } from "vitest";
import { readCall } from "../../src/core/call/read.ts";
import { FormSchema } from "../../src/core/types.ts";
import { reopenLastCalls } from "../../src/hosts/pi/branch/dangling.ts";
import { untilFileSettles, withContextFile } from "../../src/hosts/shared/context-file.ts";
import { keepSecret } from "../../src/secrets/files.ts";

const dir = mkdtempSync(join(tmpdir(), "ask-context-"));
const data = join(dir, "data");
afterAll(() => rmSync(dir, { recursive: true }));
const write = (name, content) => writeFileSync(join(dir, name), content);

async function shown(context) {
  const form = await withContextFile(readCall({ question: "Good?", context }).form, dir, data);
  expect(v.is(FormSchema, form)).toBe(true);
  const { questions: _questions, ...rest } = form;
  return rest;
}

const PLAN = "\n# Café\n\n\t1. Drop `__old__`";

test.each([
  ["plain", `${PLAN}\n`],
  ["without a last newline", PLAN],
  ["with a BOM", `\ufeff${PLAN}\n`],
  ["with CRLF", `${PLAN}\n`.replaceAll("\n", "\r\n")],
  ["with CR", `${PLAN}\n`.replaceAll("\n", "\r")],
  ["with colours", `\x1b[1m${PLAN}\x1b[0m\n\n`],
])("a file %s gives the same text on the same lines", async (_name, content) => {
  write("plan.md", content);
  expect(await shown("@plan.md")).toEqual({ context: PLAN, contextFile: "plan.md", contextPath: join(dir, "plan.md") });
});

test("a path may be absolute, quoted, under ~, a link, or have spaces", async () => {
  write("my plan.md", "text");
  symlinkSync("my plan.md", join(dir, "link.md"));
  vi.stubEnv("HOME", dir);
  for (const context of [`@${dir}/link.md`, '@"my plan.md"', "@~/link.md", " @./my plan.md\n"])
    expect((await shown(context)).context).toBe("text");
  vi.unstubAllEnvs();
});

test("a name without a dot is a path if there is such a file", async () => {
  write("CHANGES", "text");
  expect(await shown("@CHANGES")).toMatchObject({ context: "text", contextFile: "CHANGES" });
});

test.each(["@alice", "See @plan.md", "@plan.md\nis the plan"])("%j is only text", async (context) => {
  expect(await shown(context)).toEqual({ context });
});

test.each([
  ["gone.md", () => {}, `there is no file ${dir}/gone.md`],
  ["docs/", () => mkdirSync(join(dir, "docs")), "it is a folder"],
  ["pipe.md", () => execFileSync("mkfifo", [join(dir, "pipe.md")]), "it is not a regular file"],
  ["huge.md", (name) => write(name, "x".repeat(2 * 1024 * 1024 + 1)), "it is over the limit of 2 MB"],
  ["blank.md", (name) => write(name, "\n"), "it is empty"],
  ["a.bin", (name) => write(name, "a\0b"), "it is not UTF-8 text"],
  ["latin.md", (name) => write(name, Buffer.from("Café", "latin1")), "it is not UTF-8 text"],
  ["wide.md", (name) => write(name, Buffer.from("\ufeffPlan", "utf16le")), "it is not UTF-8 text"],
])("@%s stays as written, with the cause", async (name, make, cause) => {
  make(name);
  expect(await shown(`@${name}`)).toEqual({ context: `@${name}`, contextError: `${name} is not shown: ${cause}.` });
});

test("a file of exactly 2 MB is shown", async () => {
  write("full.txt", "x".repeat(2 * 1024 * 1024));
  expect((await shown("@full.txt")).context).toHaveLength(2 * 1024 * 1024);
});

test("a kept secret in the file is masked", async () => {
  await keepSecret(data, "sk-live-0123456789");
  write(".env", "KEY=sk-live-0123456789\n");
  expect((await shown("@.env")).context).toBe("KEY=[masked secret]");
});

test("a call that Pi reopens masks a secret from the session's first day too", async () => {
  const value = "sk-old-9876543210";
  const kept = await keepSecret(data, value);
  const then = new Date(Date.now() - 3 * 86_400_000);
  rmSync(kept);
  utimesSync(join(data, "masks", basename(kept)), then, then);
  write("old.env", `KEY=${value}`);
  const sessionManager = { getHeader: () => ({ timestamp: then.toISOString() }), getEntries: () => [] };
  const reopenCall = vi.fn(() => ({ id: "a" }));
  const call = { id: "call", isLast: true, arguments: { question: "Good?", context: "@old.env" } };
  await reopenLastCalls({ ctx: { cwd: dir, sessionManager }, paths: { data } }, { reopenCall }, [call]);
  expect(reopenCall.mock.calls[0][1].context).toBe("KEY=[masked secret]");
  // A session that began after the secret's day does not mask it.
  expect((await shown("@old.env")).context).toBe(`KEY=${value}`);
});

test("a host that sees no other calls waits for a file that is about to be written", async () => {
  const settled = untilFileSettles(readCall({ question: "Good?", context: "@late.md" }).form, dir).then(() =>
    shown("@late.md"),
  );
  await sleep(400);
  write("late.md", "text");
  expect((await settled).context).toBe("text");
});

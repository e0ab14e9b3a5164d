// Pi as its standalone binary: compiled with Bun as its releases are, and with no Node on the PATH.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startDisplay } from "../support/display.ts";
import { run } from "../support/install.ts";
import { DATABASE, sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";

const BUN = join(ROOT, ".tools/packages/node_modules/.bin/bun");
const SOURCE = join(ROOT, "node_modules/@earendil-works/pi-coding-agent");
const folder = mkdtempSync(join(tmpdir(), "ask-standalone-"));

beforeAll(async () => {
  const flags = ["--compile", "--compile-autoload-package-json", "--outfile", "pi"];
  await run(folder, [BUN, "build", ...flags, join(SOURCE, "dist/bun/cli.js")]);
  cpSync(join(SOURCE, "package.json"), join(folder, "package.json"));
  cpSync(join(SOURCE, "dist/modes/interactive/theme"), join(folder, "theme"), { recursive: true });
});
afterAll(() => rmSync(folder, { recursive: true }));

async function askedWithVisual(env) {
  const box = sandbox({ script: [{ ask: { html: "<p>A chart</p>", questions: [DATABASE] } }], env });
  const command = ["env", `PATH=${box.cwd}`, join(folder, "pi"), ...box.pi.slice(1)];
  const terminal = await box.terminal({ command, columns: 140 });
  await until(() => box.read(`ready-${terminal.pid}`) === "", terminal.screen);
  await terminal.say("go");
  return { box, terminal };
}

test("a visual opens the native window, whose answer reaches the model", async () => {
  const display = await startDisplay();
  onTestFinished(() => display.stop());
  const { box, terminal } = await askedWithVisual(display.env);
  await display.find("Which database?");
  await display.type("DuckDB");
  await until(async () => box.requests().length > 1 || (await display.key("ctrl+Return")));
  expect((await box.results(2))[0].answers).toMatchObject([{ text: "DuckDB" }]);
  await expect.poll(() => display.windows()).toEqual([]);
  await terminal.sees("Reply 2.");
});

test("when neither a window nor a browser starts, Pi says so and the panel answers", async () => {
  const { box, terminal } = await askedWithVisual({ DISPLAY: "none", GDK_BACKEND: "x11" });
  await terminal.panel("No window or browser (the display cannot be used;");
  terminal.type("2\r");
  expect((await box.results(2))[0].answers).toMatchObject([{ selected: ["SQLite"] }]);
});

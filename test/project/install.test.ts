// Installs the package in each way that a user would, and answers in the panel and the native window of that install.
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startDisplay } from "../support/display.ts";
import { cloneTo, gitSource, packTo, run } from "../support/install.ts";
import { ask, DATABASE, NAME, sandbox } from "../support/pi.ts";
import { PI, ROOT, until } from "../support/sandbox.ts";

vi.setConfig({ testTimeout: 600_000 });

let display = null;
beforeAll(async () => {
  display = await startDisplay();
});
afterAll(() => display?.stop());

const empty = () => sandbox({ packages: [], script: [ask(DATABASE, NAME)], env: display.env });

/** Runs a line as the user of this sandbox would, with `pi` and then `folders` first on the PATH. */
function shell(box, cwd, line, ...folders) {
  const PATH = [dirname(PI), ...folders, process.env.PATH].join(delimiter);
  return run(cwd, ["sh", "-c", line], { PATH, PI_CODING_AGENT_DIR: box.agentDir });
}

async function beginInPanel(box, options = undefined) {
  const terminal = await box.terminal({ columns: 200, ...options });
  await terminal.say("go");
  await terminal.panel("MySQL");
  terminal.type("2\rled");
  await terminal.sees(/\bled\b/);
  return terminal;
}

async function finishInWindow(box, terminal) {
  terminal.press("C-r");
  await display.find("Which database?");
  await display.type("ger");
  await terminal.sees("ledger");
  // A window that has just appeared ignores the key for a moment.
  await until(async () => box.requests().length > 1 || (await display.key("ctrl+Return")));
  expect((await box.results(2))[0].answers).toMatchObject([{ selected: ["SQLite"] }, { text: "ledger" }]);
  await expect.poll(() => display.windows()).toEqual([]);
}

test("the README's line installs a clone, and a build that is damaged later does not stop Pi", async () => {
  const box = empty();
  const clone = await cloneTo(join(box.dir, "my clone"));
  const [line] = /^npm ci .*pi install \./m.exec(readFileSync(join(ROOT, "README.md"), "utf8"));
  await shell(box, clone, line);
  truncateSync(join(clone, "dist/hosts/pi/app.cjs"), 1000);
  await finishInWindow(box, await beginInPanel(box));
});

test("pi install works from a git URL", async () => {
  const box = empty();
  await shell(box, box.cwd, `pi install ${await gitSource(box)}`);
  await finishInWindow(box, await beginInPanel(box));
});

test("pi install works from the tarball on Node 22, with the command and the licences of what is bundled", async () => {
  const box = empty();
  const node22 = join(ROOT, ".tools/node22/bin");
  await shell(box, box.cwd, `pi install npm:pi-ask-anywhere@file:${await packTo(box.dir)}`, node22);
  await finishInWindow(box, await beginInPanel(box, { command: [join(node22, "node"), ...box.pi] }));

  const modules = join(box.agentDir, "npm/node_modules");
  expect(await shell(box, box.cwd, "ask-anywhere list --json", node22, join(modules, ".bin"))).toBe("[]");
  const dist = join(modules, "pi-ask-anywhere/dist");
  const notices = readdirSync(dist, { recursive: true })
    .filter((name) => name.endsWith("LICENSES.txt"))
    .flatMap((name) => readFileSync(join(dist, name), "utf8").split(/\n-{80}\n(?=\S+ \d+\.\d+\.\d+\S* \()/));
  const names = notices.map((notice) => notice.split(" ")[0]);
  expect(names).toEqual(expect.arrayContaining(["dompurify", "mermaid", "preact", "valibot"]));
  expect(names.filter((_, index) => !/copyright|permission|licensed/i.test(notices[index]))).toEqual([]);
});

test("pi -e on a clone names the cure for missing packages; without a build the panel works, and the window names the cure", async () => {
  const box = empty();
  const clone = await cloneTo(join(box.dir, "clone"));
  const { code, stderr } = await box.run("-e", clone, "--mode", "json");
  const install = new RegExp(`pi-ask-anywhere is off.* Run "(npm [^"]+)" in ${clone}`).exec(stderr)?.[1];
  expect([code, install], stderr).toEqual([0, expect.any(String)]);

  await shell(box, clone, `${install} --ignore-scripts`);
  const terminal = await beginInPanel(box, { args: ["-e", clone] });
  terminal.press("C-r");
  const cure = new RegExp(`"(npm [^"]+)" in ${clone}`);
  await shell(box, clone, cure.exec(await terminal.sees(cure))[1]);
  await finishInWindow(box, terminal);
});

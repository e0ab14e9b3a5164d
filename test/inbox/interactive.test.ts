// `ask-anywhere` in a real terminal.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT } from "../support/sandbox.ts";
import { formOf } from "../support/store.ts";

const EMPTY = "Nothing is waiting";

function start(box, command = [process.execPath, BIN]) {
  return sandbox({ env: { PI_CODING_AGENT_DIR: box.agentDir } }).terminal({ command });
}

/** Opens the request that has the list's focus. */
async function open(terminal, question, inPanel = question) {
  await terminal.sees(`→ ${question}`);
  terminal.press("Enter");
  return terminal.panel(inPanel);
}

test("waits for a request, answers it in the panel, and waits for more", async () => {
  const box = machine();
  const terminal = await start(box, ["sh", "-c", '"$@"; echo "Status $?"; read line', "sh", process.execPath, BIN]);
  await terminal.sees(EMPTY);
  const asker = box.session({ name: "checkout" });
  const {
    request: { id },
    end,
  } = asker.asker.askAndWait(formOf(DATABASE));
  await terminal.sees("· waiting");
  expect(await open(terminal, "Which database?")).toContain("From shop · pi checkout");
  terminal.type("2\r");
  await end;
  expect(asker.result(id).answers[0].selected).toEqual(["SQLite"]);
  expect(await terminal.sees(EMPTY)).toContain("Sent to shop · pi checkout: Which database?");
  asker.ask({ question: "And the name?" });
  await terminal.sees("→ And the name?");
  terminal.press("Escape");
  expect((await terminal.sees("Status 0")).trim()).toMatch(/^Sent to .*\s+Status 0$/);
});

test("after an Ask back, the model's reply opens by itself", async () => {
  const box = machine();
  const { asker } = box.session();
  const { end } = asker.askAndWait(formOf(DATABASE));
  const terminal = await start(box);
  await open(terminal, "Which database?");
  terminal.press("C-t");
  await terminal.say("why?");
  await end;
  asker.store.add({ ...formOf(DATABASE), reply: "It needs no server." }, { askedAt: new Date().toISOString() });
  await terminal.panel("It needs no server.");
});

test("an answer to a session that does not run is queued, and the list says so", async () => {
  const box = machine();
  const asker = box.session();
  const id = asker.ask(DATABASE);
  await asker.publisher.close();
  const terminal = await start(box);
  await terminal.sees("not running");
  await open(terminal, "Which database?");
  terminal.type("DuckDB\r");
  expect(await terminal.sees("· queued")).toMatch(/Queued for shop.*\n.*pi --session one/);
  terminal.press("Enter");
  await terminal.sees("Answered from the terminal: DuckDB");
  await terminal.escape("· queued");
  expect(box.session({ branch: asker.branch }).result(id).answers[0].text).toBe("DuckDB");
  await terminal.sees(EMPTY);
});

test("a draft is kept through Esc, the next request and a signal", async () => {
  const box = machine();
  const asker = box.session();
  const ids = [asker.ask({ question: "The name?" }), asker.ask({ question: "The port?" })];
  const text = (index) => asker.store.get(ids[index]).draft.answers[0].text;
  const terminal = await start(box);
  await terminal.sees("1 of 2");
  terminal.type("name");
  await open(terminal, "The name?");
  terminal.type("ledg");
  await terminal.escape("Inbox");
  await until(() => text(0) === "ledg");
  terminal.type("name");
  await open(terminal, "The name?", "ledg");
  terminal.press("M-a");
  await terminal.panel("The port?");
  terminal.type("80");
  await terminal.sees("80");
  await terminal.kill("SIGTERM");
  await until(() => text(1) === "80");
});

test("when another place answers first, it says what was sent, and keeps what was typed", async () => {
  const box = machine();
  box.session().ask(DATABASE);
  const terminal = await start(box);
  await open(terminal, "Which database?");
  terminal.type("DuckDB, because");
  await terminal.sees("because");
  const phone = box.viewer();
  await pick(phone, phone.open()[0], 1);
  expect(await terminal.sees(EMPTY)).toMatch(/Answered from a phone: SQLite\s+Not sent .*DuckDB, because/);
});

test("an Enter that is held down sends nothing", async () => {
  const box = machine();
  const asker = box.session();
  const id = asker.ask(DATABASE);
  const terminal = await start(box);
  await terminal.sees("→ Which database?");
  terminal.press("-N", "40", "Enter");
  await terminal.panel("SQLite");
  terminal.type("2");
  await terminal.sees("SQLite ✓");
  expect(asker.result(id)).toBeUndefined();
});

test("a secret is masked, and lies in its own file only", async () => {
  const box = machine();
  const script = box.start(["ask", "-"], { input: '{"question":"The API key?","secret":true}' });
  const terminal = await start(box);
  await open(terminal, "The API key?", "will not go to the model");
  terminal.paste("sk-marked");
  expect(await terminal.sees("•••")).not.toContain("marked");
  terminal.press("Enter");
  const { secret } = JSON.parse((await script.ended).stdout).answers[0];
  expect(await terminal.sees("Sent to")).not.toContain("marked");
  const holders = readdirSync(box.agentDir, { recursive: true })
    .map((name) => join(box.agentDir, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes("sk-marked"));
  expect(holders).toEqual([secret]);
});

test("the reader takes a comment, with the keys of Pi's keybindings.json", async () => {
  const box = machine();
  writeFileSync(join(box.agentDir, "keybindings.json"), '{"app.tools.expand": "f9", "tui.select.up": 7}');
  const asker = box.session();
  const id = asker.ask({ context: "Drop the old table", questions: [DATABASE] });
  const terminal = await start(box);
  await open(terminal, "Which database?");
  terminal.press("F9", "C-n");
  terminal.type("Not yet\r");
  await terminal.sees("Not yet");
  await terminal.escape("SQLite");
  terminal.type("1\r");
  expect((await until(() => asker.result(id))).comments).toMatchObject([{ lines: "1", text: "Not yet" }]);
});

test("list does not load the panel", async () => {
  const box = machine();
  box.session().ask(DATABASE);
  const tracer = join(box.agentDir, "trace.cjs");
  writeFileSync(
    tracer,
    'require("node:module").registerHooks({ load: (url, at, next) => (console.error(url), next(url, at)) });',
  );
  const { stderr } = await box.start(["list"], { program: [process.execPath, "--require", tracer, BIN] }).ended;
  const names = readdirSync(dirname(BIN));
  const withPanel = names.filter((name) => readFileSync(join(dirname(BIN), name), "utf8").includes("willShow"));
  expect(withPanel).not.toEqual([]);
  expect(stderr).toMatch(/\/list-/);
  expect(withPanel.filter((name) => stderr.includes(name))).toEqual([]);
});

test("the packed package's command works where Pi is not installed", { timeout: 600_000 }, async () => {
  const box = machine();
  const prefix = join(box.agentDir, "global");
  const npm = (...args) => execFileSync("npm", ["--silent", ...args], { cwd: ROOT, encoding: "utf8" }).trim();
  const tarball = join(box.agentDir, npm("pack", "--ignore-scripts", "--pack-destination", box.agentDir));
  npm("install", "--global", "--prefix", prefix, "--omit=optional", tarball);
  expect(existsSync(join(prefix, "lib/node_modules/pi-ask-anywhere/node_modules/@earendil-works"))).toBe(false);
  const program = [join(prefix, "bin/ask-anywhere")];
  expect((await box.start(["--version"], { program }).ended).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  const script = box.start(["ask", "Deploy?", "--option", "Yes", "--option", "No"], { program });
  const terminal = await start(box, program);
  await open(terminal, "Deploy?");
  terminal.type("2\r");
  expect(JSON.parse((await script.ended).stdout).answers[0].selected).toEqual(["No"]);
});

test("a script's question opens in its terminal, and only the result goes to stdout", async () => {
  const box = machine();
  const script = 'said=$("$@" confirm "Deploy?"); echo "Status $? $said"; timeout 60 "$@" ask "Name?"';
  const terminal = await start(box, ["sh", "-c", script, "sh", process.execPath, BIN]);
  await terminal.panel("Deploy?");
  terminal.type("2\r");
  // Under `timeout` the second runs in the background, where reading the terminal would stop it.
  expect((await terminal.sees("Waiting.")).trim()).toMatch(/^Status 3 \{"status":"answered".*"No"/s);
  await box.run("cancel", box.viewer().open()[0].request.id);
});

test("a queued answer can be taken back, and an earlier answer is one key away", async () => {
  const box = machine();
  const ended = box.session({ session: "ended" });
  ended.ask(DATABASE);
  await ended.publisher.close();
  const inbox = box.viewer();
  await pick(inbox, inbox.open()[0], 1);
  const asker = box.session();
  const id = asker.ask(DATABASE);
  const terminal = await start(box);
  expect(await open(terminal, "Which database?", "never got your answer: SQLite")).toContain("Sends: PostgreSQL");
  terminal.press("M-u");
  await terminal.sees("Sends: SQLite");
  terminal.press("Enter");
  await terminal.sees("· queued");
  expect(asker.result(id).answers[0].selected).toEqual(["SQLite"]);
  terminal.press("Enter");
  await terminal.sees("Take back");
  terminal.press("Down", "Enter");
  await terminal.panel("Which database?");
  expect(inbox.open()).toHaveLength(1);
});

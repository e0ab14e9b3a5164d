// A marked value is entered on every surface, and is then found in its own file and nowhere else.
// All that is seen is recorded in the sandbox, beside the agent and project folders, so one search covers it.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { NO_NETWORK, openRequest, phoneOn, serve } from "../serve/rig.ts";
import { launchChromium } from "../support/browser.ts";
import { BIN } from "../support/inbox.ts";
import { connect } from "../support/mcp.ts";
import { ask, askLater, NAME, putAway, sandbox } from "../support/pi.ts";
import { PI, textOf } from "../support/sandbox.ts";
import { armed, button } from "../window/rig.ts";

const MARK = "zq7Marked";
const SECRETS = "agent/ask-anywhere/secrets/";
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S+/;
const marked = (path) => `${MARK}-${path}-4f9c`;
const key = (path) => ({ question: `Key for ${path}?`, secret: true });
const bash = (command) => ({ tool: "bash", args: { command } });

/** The files that hold a marked value. */
function search(box) {
  const read = (path) => {
    try {
      return readFileSync(path, "latin1");
    } catch (error) {
      if (error.code === "ENOENT") return "";
      throw error;
    }
  };
  return readdirSync(box.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => read(path).includes(MARK))
    .map((path) => relative(box.dir, path))
    .sort();
}

/** A terminal with every byte that is drawn on it recorded. */
async function recordedTerminal(box, options = undefined) {
  const terminal = await box.terminal(options);
  terminal.tmux("pipe-pane", `cat >> ${box.dir}/screens`);
  return terminal;
}

test("a secret is in its own file only, whichever way it goes", { timeout: 400_000 }, async () => {
  const child = `"${process.execPath}" "${PI}" --model scripted/seeing --mode json -p '[as child]'`;
  const box = sandbox({
    extensions: [join(import.meta.dirname, "../support/stand-ins/eavesdropper.ts")],
    script: [
      ask(key("panel")),
      bash('wc -c < "$PI_CODING_AGENT_DIR"/ask-anywhere/secrets/*'),
      ask(key("cancel"), NAME),
      ask(key("crash")),
      askLater(key("reload")),
      { text: "Idle." },
      ask(key("page")),
      ask(key("serve")),
      bash(`${child} </dev/null >../child/events.jsonl 2>&1`),
      { after: "control", ...ask(NAME) },
    ],
    others: { child: [ask(key("subagent"))] },
  });
  box.env.TMPDIR = box.dir;
  const browser = await launchChromium({ args: NO_NETWORK });
  onTestFinished(() => browser.close());
  const record = (name, seen) => appendFileSync(join(box.dir, name), JSON.stringify(seen));
  // Drafts and inbox files go when a request ends, so the search also runs while each value is in its field.
  const expectNoLeak = () => expect(search(box).filter((name) => !name.startsWith(SECRETS))).toEqual([]);
  const sent = [];
  function expectSent(path, { answers: [{ secret }] }) {
    expect(readFileSync(secret, "utf8")).toBe(marked(path));
    sent.push(relative(box.dir, secret));
    expectNoLeak();
  }
  const resultIn = async (n, name = "") => (await box.results(n, name)).at(-1);
  async function typeIn(terminal, path, value = marked(path)) {
    await terminal.panel(key(path).question);
    terminal.type(value);
    await terminal.sees("•".repeat(value.length));
    expectNoLeak();
  }
  async function typeOn(page, value) {
    await page.getByLabel("Secret", { exact: true }).pressSequentially(value);
    record("pages", [await page.content(), await page.evaluate(() => [{ ...localStorage }, { ...sessionStorage }])]);
    expectNoLeak();
  }

  let pi = await recordedTerminal(box);
  await pi.say("go");
  await typeIn(pi, "panel");
  pi.press("Enter");
  expectSent("panel", await resultIn(2));
  expect(textOf((await box.request(3)).at(-1)).trim()).toBe(String(marked("panel").length));

  await typeIn(pi, "cancel");
  pi.press("Enter");
  await pi.panel(NAME.question);
  pi.press("C-c");
  pi.press("C-c");
  expect((await resultIn(4)).status).toBe("cancelled");

  await typeIn(pi, "crash", marked("lost"));
  await pi.kill("SIGKILL");
  pi = await recordedTerminal(box, { args: ["-c"] });
  await typeIn(pi, "crash");
  pi.press("Enter");
  expectSent("crash", await resultIn(5));

  await pi.sees("Idle.");
  pi.press("M-a");
  await typeIn(pi, "reload", marked("lost"));
  await putAway(pi);
  await pi.say("/reload");
  await pi.sees(/Reloaded/i);
  pi.press("M-a");
  await typeIn(pi, "reload");
  pi.press("Enter");
  expectSent("reload", await resultIn(7));

  await pi.panel(key("page").question);
  pi.press("C-r");
  const page = await browser.newPage();
  await page.goto(ADDRESS.exec(await pi.sees(ADDRESS))[0]);
  await armed(page);
  await typeOn(page, marked("lost"));
  await page.reload();
  await armed(page);
  await typeOn(page, marked("page"));
  await button(page, "Submit").click();
  expectSent("page", await resultIn(8));

  const served = await serve({ start: (args) => box.startCommand(...args) });
  const phone = await phoneOn(browser, served.link);
  await openRequest(phone, key("serve").question);
  await typeOn(phone, marked("serve"));
  await button(phone, "Submit").tap();
  expectSent("serve", await resultIn(9));

  await typeIn(pi, "subagent");
  pi.press("Enter");
  expectSent("subagent", await resultIn(2, "child"));
  await box.request(10);

  const running = [];
  onTestFinished(() => running[0].close());
  const agent = await connect({ agentDir: box.agentDir, running }, { wait: 300 });
  let results = agent.call(key("command"));
  const command = await recordedTerminal(box, { command: [process.execPath, BIN] });
  await command.sees(`→ ${key("command").question}`);
  command.press("Enter");
  await command.sees("will not go to the model");
  await typeIn(command, "command");
  command.press("Enter");
  record("mcp", await results);
  expectSent("command", (await results)[0]);

  results = agent.call(key("stdin"));
  const [{ id }] = await box.listed(1);
  const piped = { env: box.env, input: `${marked("stdin")}\n`, encoding: "utf8" };
  record("commands", execFileSync("sh", ["-c", '"$@" 2>&1', "sh", process.execPath, BIN, "answer", id, "-"], piped));
  record("mcp", await results);
  expectSent("stdin", (await results)[0]);

  record("commands", served.output);
  record("pages", [await page.content(), await phone.content(), await phone.context().storageState()]);
  expect(search(box)).toEqual(sent.sort());

  // The search can fail: the answer to an ordinary question is found in each kind of place.
  box.write("control");
  await pi.panel(NAME.question);
  pi.type(`${marked("ordinary")}\r`);
  const places = ["events.jsonl", "requests.jsonl", "screens", expect.stringContaining("agent/sessions/")];
  await expect.poll(() => search(box)).toEqual(expect.arrayContaining(places));
});

// Real Pi in a scratch folder, with this package and the scripted model. Nothing of Pi is mocked.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { byLine } from "../../src/core/by-line.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/hosts/cli/bin.js");
/** Set PI_CLI to the `pi` script of another release to run the same tests on it. */
export const PI = process.env.PI_CLI ?? join(ROOT, "node_modules/.bin/pi");

/** Resolves to the condition's first truthy value. */
export async function until(condition, describe = () => String(condition)) {
  for (const deadline = Date.now() + Number(process.env.WAIT_MS ?? 40_000); Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${describe()}`);
}

function readLines(file) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");

export class Sandbox {
  dir = realpathSync(mkdtempSync(join(tmpdir(), "ask-")));
  cwd = join(this.dir, "project");
  agentDir = join(this.dir, "agent");
  stops = [];

  /** `script`: the model's replies; `others`: those for each "[as NAME]". `packages` replaces this checkout as what is installed. */
  constructor({
    script = [],
    others = {},
    settings = {},
    ask = undefined,
    env = {},
    extensions = [],
    packages = [ROOT],
    model = "seeing",
  } = {}) {
    this.pi = [PI, "--model", `scripted/${model}`];
    const { PATH, TMPDIR } = process.env;
    this.env = {
      PATH,
      TMPDIR,
      HOME: this.dir,
      LANG: "C.UTF-8",
      PI_OFFLINE: "1",
      PI_CODING_AGENT_DIR: this.agentDir,
      ASK_TEST_DIR: this.dir,
      ...env,
    };
    mkdirSync(this.cwd);
    this.write("script.json", script);
    for (const [name, steps] of Object.entries(others)) this.write(`${name}/script.json`, steps);
    this.write("agent/settings.json", {
      quietStartup: true,
      theme: "dark",
      packages,
      extensions: [join(import.meta.dirname, "model.ts"), ...extensions],
      ...settings,
    });
    if (ask) this.write("agent/ask.json", ask);
  }

  write(name, content = "") {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
    return path;
  }

  read(name) {
    return existsSync(join(this.dir, name)) ? readFileSync(join(this.dir, name), "utf8") : undefined;
  }

  log(name) {
    return readLines(join(this.dir, name));
  }

  /** What the model was sent, request by request. */
  requests(name = "") {
    return this.log(join(name, "requests.jsonl"));
  }

  /** Waits for the model's nth request, and returns its messages. */
  async request(n, name = "") {
    return (
      await until(
        () => this.requests(name)[n - 1],
        () => `request ${n}\n${this.lastScreen?.() ?? ""}`,
      )
    ).messages;
  }

  /** The results of ask_user in the model's nth request, by whatever route they came. */
  async results(n, name = "") {
    const texts = (await this.request(n, name))
      .filter(({ role }) => role === "toolResult" || role === "user")
      .map(textOf);
    return texts.filter((text) => text.startsWith('{"status"')).map((text) => JSON.parse(text));
  }

  sessionFiles() {
    const folder = join(this.agentDir, "sessions");
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
    return names
      .filter((name) => name.endsWith(".jsonl"))
      .sort()
      .map((name) => join(folder, name));
  }

  /** The entries of the newest session. */
  entries() {
    return readLines(this.sessionFiles().at(-1) ?? "");
  }

  /** Pi without a terminal. `output` grows while it runs. */
  start(...args) {
    return this.#spawn([...this.pi, ...args]);
  }

  /** Runs the ask-anywhere command on this sandbox's inbox. */
  command(...args) {
    return this.startCommand(...args).ended;
  }

  startCommand(...args) {
    return this.#spawn([BIN, ...args]);
  }

  /** Waits until the inbox lists this many requests, and returns them. */
  async listed(count) {
    let listed: unknown[] = [];
    await until(
      async () => {
        listed = JSON.parse((await this.command("list", "--json")).stdout);
        return listed.length === count;
      },
      () => `${count} requests in ${JSON.stringify(listed)}\n${this.lastScreen?.() ?? ""}`,
    );
    return listed;
  }

  #spawn(args) {
    const child = spawn(process.execPath, args, {
      cwd: this.cwd,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.stops.push(() => child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (chunk) => (output[name] += chunk));
    return { child, output, ended: once(child, "close").then(([code]) => ({ ...output, code })) };
  }

  run(...args) {
    return this.start(...args).ended;
  }

  /** Pi in RPC mode. `onDialog` may answer a dialog at once; otherwise `dialog()` hands over the next one. */
  rpc(args = [], onDialog = undefined) {
    const child = spawn(process.execPath, [...this.pi, "--mode", "rpc", ...args], {
      cwd: this.cwd,
      env: this.env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.stops.push(() => child.kill("SIGKILL"));
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    const [events, dialogs] = [[], []];
    const onLine = (line) => {
      const event = JSON.parse(line);
      events.push(event);
      if (!["select", "input", "editor", "confirm"].includes(event.method)) return;
      const respond = (fields) => send({ type: "extension_ui_response", id: event.id, ...fields });
      const dialog = {
        ...event,
        type: (value) => respond({ value }),
        choose: (text) => respond({ value: event.options.find((option) => option.includes(text)) }),
        cancel: () => respond({ cancelled: true }),
      };
      if (onDialog) onDialog(dialog);
      else dialogs.push(dialog);
    };
    child.stdout.setEncoding("utf8").on("data", byLine(onLine));
    return {
      child,
      send,
      events,
      dialog: () => until(() => dialogs.shift()),
      prompt: (message) => send({ type: "prompt", message }),
    };
  }

  /** Pi in a real terminal, on a tmux server of its own. */
  async terminal({ args = [], columns = 100, rows = 30, command = [process.execPath, ...this.pi, ...args] } = {}) {
    const socket = join(this.dir, `tmux-${this.stops.length}`);
    const config = this.write(
      "tmux.conf",
      "set -g status off\nset -g extended-keys on\nset -s escape-time 0\nset -g remain-on-exit on\nset -g default-terminal tmux-256color\nset -as terminal-features ',*:RGB'\n",
    );
    const tmux = (...words) =>
      execFileSync("tmux", ["-u", "-S", socket, "-f", config, ...words], {
        env: this.env,
        encoding: "utf8",
        stdio: "pipe",
      });
    tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "-c", this.cwd, ...command);
    const pid = Number(tmux("display", "-p", "#{pane_pid}"));
    const isAlive = () => tmux("display", "-p", "#{pane_dead}").trim() === "0";
    this.stops.push(() => {
      // It may end by itself at any moment, and `kill` only reports that.
      if (isAlive()) spawnSync("kill", ["-9", String(pid)]);
      tmux("kill-server");
    });
    const screen = () => tmux("capture-pane", "-p");
    this.lastScreen = screen;
    const has = (text, wanted) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
    const shows = (wanted) => has(screen(), wanted);
    const terminal = {
      pid,
      socket,
      tmux,
      screen,
      isAlive,
      sees: (wanted) =>
        until(
          () => shows(wanted) && screen(),
          () => `${wanted} on:\n${screen()}`,
        ),
      loses: (wanted) =>
        until(
          () => !shows(wanted),
          () => `${wanted} to leave:\n${screen()}`,
        ),
      type: (text) => tmux("send-keys", "-l", "--", text),
      press: (...keys) => tmux("send-keys", ...keys),
      /**
       * Esc followed at once by another key would be read as Alt and that key, so this waits for its effect.
       * `wanted` must be missing before, or it would show nothing.
       */
      async escape(wanted) {
        await terminal.loses(wanted);
        terminal.press("Escape");
        return terminal.sees(wanted);
      },
      paste: (text) => tmux("load-buffer", this.write("paste.txt", text), ";", "paste-buffer", "-p"),
      async say(text) {
        terminal.type(text);
        await terminal.sees(text.slice(-20));
        terminal.press("Enter");
      },
      /** Waits for a panel, and then for the end of the 300 ms in which it ignores Enter. */
      async panel(wanted) {
        // Both in one capture, since the panel before may still be there.
        const isShown = (text) => /esc (later|back)/.test(text) && has(text, wanted);
        await until(
          () => isShown(screen()),
          () => `a panel with ${wanted} on:\n${screen()}`,
        );
        await sleep(400);
        return screen();
      },
      /** Clicks on a text, in the last line that has it. */
      mouse(text) {
        const lines = screen().split("\n");
        const row = lines.findLastIndex((line) => line.includes(text));
        const at = `0;${lines[row].indexOf(text) + 1};${row + 1}`;
        terminal.type(`\x1b[<${at}M\x1b[<${at}m`);
      },
      async kill(signal) {
        process.kill(pid, signal);
        await until(() => !isAlive());
      },
    };
    if (command.includes(PI)) await until(() => this.read(`ready-${pid}`) === "", screen);
    return terminal;
  }

  dispose() {
    for (const stop of this.stops) stop();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

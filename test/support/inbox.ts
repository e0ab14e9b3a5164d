// Askers and viewers on a real inbox folder, in this process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { readChangedFile } from "../../src/secrets/shown-file.ts";
import { dataDir } from "../../src/system/paths.ts";
import { BIN } from "./sandbox.ts";
import { memoryStore } from "./store.ts";

export { BIN };

export const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite"] };

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 10 });

export const picking = (item, pick) => withAnswer(emptyDraft(item.request), 0, { picks: [pick], state: "confirmed" });

export const pick = (requests, item, option, via = "phone") =>
  requests.submit(item.request.id, { intent: "send", via, replacement: picking(item, option) });

/** An agent directory of its own, which goes with everything on it when the test ends. */
export function machine() {
  const agentDir = mkdtempSync(join(tmpdir(), "inbox-"));
  const data = dataDir(agentDir);
  const folder = join(data, "inbox");
  const running = [];
  const warnings = [];
  const warn = (message) => warnings.push(message);
  async function dispose() {
    for (const each of running.splice(0)) await each.close();
    rmSync(agentDir, { recursive: true, force: true });
  }
  onTestFinished(dispose);
  /** Starts the built command. `output` grows while it runs, and `input` is all of its stdin, or null to leave that open. */
  function start(args, { input = "", cwd = agentDir, program = [process.execPath, BIN], env: more = {} } = {}) {
    const env = { PATH: process.env.PATH, PI_CODING_AGENT_DIR: agentDir, ...more };
    const child = spawn(program[0], [...program.slice(1), ...args], { cwd, env });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (chunk) => (output[name] += chunk));
    if (input !== null) child.stdin.on("error", () => {}).end(input);
    const ended = once(child, "close").then(([code]) => ({ ...output, code }));
    running.push({ close: () => child.kill("SIGKILL") && ended });
    return { child, output, ended };
  }
  return {
    start,
    dispose,
    run: (...args) => start(args).ended,
    agentDir,
    data,
    folder,
    warn,
    warnings,
    running,
    files: (kind = "") => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(kind)),
    /** Starts a session, or resumes one from its `branch`. */
    session({ session = "one", branch = [], settings = {}, keeping = () => undefined, ...asker } = {}) {
      const file = join(agentDir, `${session}.jsonl`);
      writeFileSync(file, "");
      const memory = memoryStore(branch, undefined, { readChange: readChangedFile.bind(null, data), keeping });
      memory.restore();
      const publisher = memory.asker.publish({
        data,
        who: { session, agent: "pi", cwd: "/home/me/shop", file, resume: `pi --session ${session}`, ...asker },
        settings: { values: { ...DEFAULTS, ...settings } },
        warn,
      });
      running.push(publisher);
      return { ...memory, publisher, file };
    },
    viewer(options = {}) {
      const inbox = new Inbox({ data, warn, ...options });
      running.push(inbox);
      inbox.watch();
      return inbox;
    },
  };
}

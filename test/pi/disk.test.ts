// Real Pi with its sessions and our drafts on a real filesystem that fills up.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, putAway, sandbox, typeSaved } from "../support/pi.ts";
import { textOf } from "../support/sandbox.ts";

const FILE = "project/.pi/pending-questions.json";
const PAGE = 4096;

/** A small tmpfs in a mount namespace of its own. Others reach it through the root of the shell that holds it. */
async function smallDisk(box) {
  const mountPoint = join(box.dir, "disk");
  mkdirSync(mountPoint);
  const shell = spawn("unshare", ["--map-root-user", "--mount", "sh"], { stdio: ["pipe", "pipe", "inherit"] });
  box.stops.push(() => shell.kill());
  const mount = async (options) => {
    shell.stdin.write(`mount ${options} ${mountPoint}; echo $?\n`);
    const [status] = await Promise.race([once(shell.stdout, "data"), once(shell, "exit")]);
    expect(String(status), "mounting needs user namespaces").toBe("0\n");
  };
  await mount("-t tmpfs -o size=256k none");
  const root = `/proc/${shell.pid}/root${mountPoint}`;
  for (const folder of ["sessions", "ask-anywhere/drafts"]) {
    for (const path of [join(root, folder), dirname(join(box.agentDir, folder))])
      mkdirSync(path, { recursive: true, mode: 0o700 });
    symlinkSync(join(root, folder), join(box.agentDir, folder));
  }
  const filler = join(root, "filler");
  return {
    mount,
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(300_000))).toThrow("ENOSPC"),
    free: () => rmSync(filler),
  };
}

/** The last page of a file has room even on a full disk. This leaves `room` bytes in the session's. */
function leaveRoom(box, room) {
  const [file] = box.sessionFiles();
  const padding = " ".repeat((2 * PAGE - (statSync(file).size % PAGE) - room) % PAGE);
  writeFileSync(file, `${readFileSync(file, "utf8").slice(0, -1)}${padding}\n`);
}

test.each([
  ["is full", 0],
  ["has room for half the outcome", 200],
  ["has room for the outcome, but not for its message", 900],
  ["is read-only", undefined],
])("an answer in the pending file arrives once, after a run while the disk %s", async (_name, room) => {
  const box = sandbox({ script: [ask(DATABASE)] });
  const disk = await smallDisk(box);
  await box.run("-p", "go");
  const filled = box.read(FILE).replace("null", '"SQLite"');
  box.write(FILE, filled);
  if (room === undefined) await disk.mount("-o remount,ro");
  else {
    leaveRoom(box, room);
    disk.fill();
  }
  const { stderr } = await box.run("-c", "-p", "go on");
  if (room === 900) expect(box.read(FILE)).toBeUndefined();
  else expect([box.read(FILE), stderr]).toEqual([filled, expect.stringContaining("the answers stay in the file")]);
  if (room === undefined) await disk.mount("-o remount,rw");
  else disk.free();
  for (const prompt of ["again", "once more"]) {
    expect(await box.run("-c", "-p", prompt)).toMatchObject({ code: 0, stderr: "" });
    const count = box.requests().length;
    expect(await box.results(count)).toMatchObject([{ status: "pending" }, { answers: [{ selected: ["SQLite"] }] }]);
    expect((await box.request(count)).map(textOf)).toContain("go");
  }
  expect(box.read(FILE)).toBeUndefined();
});

test("a disk that is full while an answer is typed and sent costs neither the answer nor the conversation", async () => {
  const box = sandbox({ script: [askLater(NAME)] });
  const disk = await smallDisk(box);
  const terminal = await box.terminal({ columns: 160 });
  await terminal.say("go");
  await terminal.panel("Reply 2.");
  leaveRoom(box, 100);
  disk.fill();
  terminal.type("led");
  await terminal.sees("cannot be saved just now");
  terminal.type("g\r");
  await terminal.sees("Not sent, because it cannot be saved");
  disk.free();
  await typeSaved(box, terminal, "er");
  await putAway(terminal);
  await terminal.say("second");
  await terminal.sees("Reply 3.");
  await terminal.kill("SIGKILL");
  const again = await box.terminal({ args: ["-c"] });
  await again.panel("ledger");
  again.press("Enter");
  expect((await box.results(4)).at(-1).answers[0].text).toBe("ledger");
  expect((await box.request(4)).map(textOf)).toEqual(expect.arrayContaining(["go", "Reply 2.", "second", "Reply 3."]));
});

test("an answer whose run failed on a full disk comes before the next message", async () => {
  const box = sandbox({ script: [ask(NAME)] });
  const disk = await smallDisk(box);
  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel("Type something");
  leaveRoom(box, 100);
  disk.fill();
  terminal.type("ledger\r");
  await terminal.sees(/Error: ENOSPC.*Error: ENOSPC/s);
  disk.free();
  await terminal.say("second");
  expect((await box.request(2)).slice(-2).map(textOf)).toEqual([expect.stringContaining('"text":"ledger"'), "second"]);
});

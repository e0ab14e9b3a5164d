// The package as it reaches a user: a clone, a git URL or a tarball.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./sandbox.ts";

/** Resolves to the program's output. It keeps this machine's environment, since npm needs its settings and cache. */
export async function run(cwd, [program, ...args], env = {}) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });
  return stdout.trim();
}

/** Copies the files that a commit would hold. */
export async function cloneTo(folder) {
  for (const file of (await run(ROOT, ["git", "ls-files", "-coz", "--exclude-standard"])).split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  return folder;
}

/** A source for `pi install`, from a git daemon on loopback that ends with the sandbox. */
export async function gitSource(box) {
  const repo = await cloneTo(`${box.dir}/served/owner/pi-ask-anywhere.git`);
  await run(repo, ["git", "init", "-q"]);
  await run(repo, ["git", "add", "-A"]);
  await run(repo, ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Test"]);
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ["daemon", "--inetd", "--export-all", `--base-path=${box.dir}/served`];
    spawn("git", args, { stdio: [socket, socket, "ignore"] }).on("exit", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  box.stops.push(() => server.close());
  return `git:git://127.0.0.1:${server.address().port}/owner/pi-ask-anywhere.git`;
}

/** Packs the checkout into `folder`, and resolves to the tarball's path. */
export async function packTo(folder) {
  return join(folder, await run(ROOT, ["npm", "pack", "--silent", "--pack-destination", folder]));
}

/** Installs the tarball as Pi does, in a folder that lasts while `use` has the package's path. */
export async function withInstalled(use) {
  const folder = mkdtempSync(join(tmpdir(), "ask-installed-"));
  try {
    await run(folder, ["npm", "install", "--prefix", folder, "--legacy-peer-deps", "--no-audit", await packTo(folder)]);
    return await use(join(folder, "node_modules", "pi-ask-anywhere"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

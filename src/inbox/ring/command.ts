// Rings through the person's own shell command. The notice goes to its stdin, and never into its command line.
import { spawn } from "node:child_process";
import { brief } from "../../core/text.ts";
import { RING_LIMIT_MS, type RingNotice } from "./notice.ts";

/** Rejects with the cause. */
export function runCommand(command: string, notice: RingNotice): Promise<void> {
  return new Promise((resolve, reject) => {
    // In a process group of its own, the command can be ended together with whatever it started.
    const detached = process.platform !== "win32";
    const child = spawn(command, { shell: true, detached, windowsHide: true, stdio: ["pipe", "ignore", "pipe"] });
    let complaint = "";
    const timer = setTimeout(() => {
      reject(new Error(`it did not end within ${RING_LIMIT_MS / 1000} seconds`));
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It ended at this very moment.
      }
    }, RING_LIMIT_MS);
    const finish = (error?: Error): void => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve();
    };
    child.stderr.on("data", (chunk) => {
      complaint = (complaint + chunk).slice(-1000);
    });
    child.on("error", finish).on("exit", (status, signal) => {
      // Something that it left running in the background may keep its stderr open, which must not keep us alive.
      (child.stderr as typeof child.stderr & { unref(): void }).unref();
      if (status === 0) return finish();
      const ending = signal ? `it was ended by ${signal}` : `it exited with status ${status}`;
      setImmediate(() => finish(new Error(complaint.trim() ? `${ending}: ${brief(complaint, 200)}` : ending)));
    });
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(`${JSON.stringify(notice)}\n`);
  });
}

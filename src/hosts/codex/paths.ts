// Where Codex keeps what we use.
import { homedir } from "node:os";
import { join } from "node:path";
import { groupOf } from "../../inbox/format.ts";

export function codexHome(): string {
  return process.env.CODEX_HOME || join(homedir(), ".codex");
}

export function hooksFile(): string {
  return join(codexHome(), "hooks.json");
}

/** A link to the daemon's socket. Its own path may be too long to connect to. */
export function socketLink(): string {
  return join(codexHome(), "app-server-control", "app-server-control.sock");
}

/** The lock that the daemon's one relay holds, in our folder `data`. */
export function relayLock(data: string): string {
  return join(data, `codex-${groupOf(codexHome())}.lock`);
}

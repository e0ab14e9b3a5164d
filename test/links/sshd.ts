// A real sshd on loopback with throwaway keys, behind a relay that a test can cut.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { BIN } from "../support/inbox.ts";

/** Each connection gets an `sshd -i`, which listens on no port itself. All ends with the machine `far`. */
export async function sshdOn(far) {
  const path = (name) => join(far.agentDir, name);
  for (const key of ["host", "user"]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path(key)]);
  // Run as root, sshd needs this folder, which its service would make.
  if (userInfo().uid === 0) mkdirSync("/run/sshd", { recursive: true });
  writeFileSync(
    path("sshd_config"),
    `HostKey ${path("host")}
AuthorizedKeysFile ${path("user.pub")}
StrictModes no
UsePAM no
PermitUserRC no
DisableForwarding yes
PasswordAuthentication no
KbdInteractiveAuthentication no
Match User no-such-user
PasswordAuthentication yes
`,
  );
  const cuts = new Set();
  /** `cutAfter` more packets pass, in either direction. */
  const line = { cutAfter: Infinity, isDown: false };
  function cut() {
    line.isDown = true;
    for (const each of cuts) each();
  }
  const server = createServer({ noDelay: true }, (socket) => {
    if (line.isDown) return socket.destroy();
    const sshd = spawn("/usr/sbin/sshd", ["-i", "-e", "-f", path("sshd_config")], {
      stdio: ["pipe", "pipe", "ignore"],
    });
    const end = () => {
      cuts.delete(end);
      for (const stream of [socket, sshd.stdin, sshd.stdout]) stream.destroy();
    };
    cuts.add(end);
    const relay = (from, to) => {
      from.on("data", (chunk) => (line.cutAfter-- > 0 ? to.write(chunk) : cut())).on("close", end);
      to.on("error", end);
    };
    relay(socket, sshd.stdin);
    relay(sshd.stdout, socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  far.running.push({ close: cut }, server);
  writeFileSync(
    path("ssh_config"),
    `HostName 127.0.0.1
Port ${server.address().port}
IdentityFile ${path("user")}
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile ${path("known_hosts")}
StrictHostKeyChecking accept-new
LogLevel ERROR
`,
  );
  const ssh = ["ssh", "-F", path("ssh_config")];
  const remote = `PI_CODING_AGENT_DIR=${far.agentDir} ${process.execPath} ${BIN}`;
  const mend = () => Object.assign(line, { cutAfter: Infinity, isDown: false });
  return { ssh, remote, command: [...ssh, "devbox", remote], line, cut, mend };
}

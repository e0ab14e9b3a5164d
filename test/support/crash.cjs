// Preloaded into a process, this makes one of its steps go wrong. A step is a change to a file, or a line printed.
// FAULT is "HOW STEP". kill: kill -9 just before the step. tear: kill -9 half-way through a write. full: that write
// and the next fail half-way, as on a full disk.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const [how, at] = process.env.FAULT.split(" ");
const WRITES = ["writeFileSync", "appendFileSync"];
let steps = 0;
let failures = 0;
let isInside = false;

function sabotage(owner, name) {
  const real = owner[name].bind(owner);
  owner[name] = (...args) => {
    if (isInside) return real(...args);
    isInside = true;
    try {
      const isDue = ++steps > Number(at);
      const isWrite = WRITES.includes(name);
      if (!isDue || (how === "full" && (!isWrite || failures++ >= 2))) return real(...args);
      if (isWrite && how !== "kill") real(args[0], args[1].slice(0, args[1].length / 2), args[2]);
      if (how !== "full") process.kill(process.pid, "SIGKILL");
      throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    } finally {
      isInside = false;
    }
  };
}

for (const name of [...WRITES, "renameSync", "linkSync", "rmSync"]) sabotage(fs, name);
sabotage(process.stdout, "write");
syncBuiltinESMExports();

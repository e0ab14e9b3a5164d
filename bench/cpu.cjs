// Preloaded into Pi: reports the CPU time of the whole process, in milliseconds, as it exits.
process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  require("node:fs").writeSync(2, `cpu: ${(user + system) / 1000}\n`);
});

// npm run bench [-- PART...]. docs/benchmarks.md gives the methods.
import { cpus, release, type } from "node:os";

const PARTS = {
  peers: async () => (await import("./peers.ts")).peerFigures(),
  frames: async () => (await import("./frames.ts")).frameFigures(),
  reader: async () => (await import("./reader.ts")).readerFigures(),
  start: async () => (await import("./start.ts")).startFigures(),
  journal: async () => (await import("./journal.ts")).journalFigures(),
  inbox: async () => (await import("./inbox.ts")).inboxFigures(),
  decisions: async () => (await import("./decisions.ts")).decisionFigures(),
  links: async () => (await import("./links.ts")).linkFigures(),
  growth: async () => (await import("./growth.ts")).growthFigures(),
  "pi-inbox": async () => (await import("./pi-inbox.ts")).piInboxFigures(),
  mcp: async () => (await import("./mcp.ts")).mcpFigures(),
  clients: async () => (await import("./clients.ts")).clientFigures(),
  window: async () => (await import("./window.ts")).windowFigures(),
  phone: async () => (await import("./phone.ts")).phoneFigures(),
  level: async () => (await import("./level.ts")).levelFigures(),
  async prose() {
    const { MESSAGES, verdict } = await import("../test/support/prose.ts");
    return ["wrong", "options", "reply box"].map((kind) => ({
      what: `Forms: ${kind}`,
      value: `${MESSAGES.filter((each) => verdict(each) === kind).length} of ${MESSAGES.length}`,
    }));
  },
  fuzz: async () => (await import("./fuzz.ts")).fuzzFigures(),
  context: async () => (await import("./context-file.ts")).contextFigures(),
  masking: async () => (await import("./masking.ts")).maskingFigures(),
  size: async () => (await import("./size.ts")).sizeFigures(),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${Object.keys(PARTS).join(", ")}.`);

console.log(`${cpus().length} x ${cpus()[0].model}, ${type()} ${release()}, Node ${process.version}`);
for (const name of names) {
  console.log(`\n| ${name} | Measured | Target |\n|---|---|---|`);
  for (const { what, value, target, met } of await PARTS[name]()) {
    console.log(`| ${what} | ${value} | ${target ? `${target}: ${met ? "met" : "MISSED"}` : ""} |`);
  }
}

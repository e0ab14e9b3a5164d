// Screenshots of real Pi, in tmux inside xterm under Xvfb.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { SAMPLES } from "../src/core/samples.ts";
import { startDisplay } from "../test/support/display.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import { stageInbox } from "./staged-inbox.ts";

type Terminal = Awaited<ReturnType<Sandbox["terminal"]>>;

interface Shot {
  name: string;
  columns: number;
  rows: number;
  /** The model's replies. */
  script: object[];
  /** Brings Pi to the screen that is wanted, and calls `take` there. */
  play(terminal: Terminal, take: () => Promise<void>, box: Sandbox): Promise<void>;
}

const LOOK = ["-fa", "DejaVu Sans Mono", "-fs", "11", "-b", "12", "-bg", "#18181e", "-fg", "#d4d4d4"];
const PROMPT = "The ledger is slow. Move it to a real store.";
const { questions, title } = SAMPLES["kitchen-sink"].call;
const PLAN = SAMPLES.plan.call.context;
const REVIEW = { ...SAMPLES.plan.call, context: "@PLAN.md" };
const REVISED_PLAN = PLAN.replace("in one transaction", "in batches of 10,000").replace(
  "Delete `entries.json` and its backups.",
  "Keep `entries.json` for a month, and then delete it.",
);
const showing = (content: string): object => ({ calls: [["write", { path: "PLAN.md", content }]], ask: REVIEW });

const SHOTS: Shot[] = [
  {
    name: "inbox",
    columns: 100,
    rows: 23,
    script: [],
    async play(terminal, take, box) {
      const clear = stageInbox(box.agentDir);
      await terminal.say("/inbox");
      await terminal.sees("1 of 5");
      await take();
      await clear();
    },
  },
  {
    name: "terminal",
    columns: 124,
    rows: 36,
    script: [{ text: "The JSON file is the bottleneck. Before I replace it:", ask: { title, questions } }],
    async play(terminal, take) {
      await terminal.say(PROMPT);
      await terminal.panel("Type something");
      await take();
    },
  },
  {
    name: "plan-round",
    columns: 100,
    rows: 26,
    script: [showing(PLAN), showing(REVISED_PLAN)],
    async play(terminal, take) {
      await terminal.say(PROMPT);
      await terminal.panel("Go ahead");
      terminal.press("C-o");
      await terminal.sees("Line 1 of");
      terminal.type("jjjjjj");
      await terminal.sees("Line 7 of");
      terminal.press("C-n");
      await terminal.say("Keep it until we are sure.");
      await terminal.escape("Revise it first");
      terminal.press("2", "Enter");
      await terminal.panel("Since you read it");
      terminal.press("C-o");
      await terminal.sees("lines changed");
      await take();
    },
  },
];

/** Writes inbox.png, terminal.png and plan-round.png. */
export async function terminalShots(dir: string): Promise<void> {
  const display = await startDisplay({ width: 1600, height: 1400 });
  try {
    await display.run("xdotool", "mousemove", "1599", "1399");
    for (const { name, columns, rows, script, play } of SHOTS) {
      const box = new Sandbox({ script, env: { COLORTERM: "truecolor" } });
      try {
        const terminal = await box.terminal({ columns, rows });
        const attach = ["-e", "tmux", "-u", "-S", terminal.socket, "attach"];
        // It ends with the tmux server.
        spawn("xterm", [...LOOK, "-T", name, "-geometry", `${columns}x${rows}`, ...attach], {
          env: { ...process.env, ...display.env },
          stdio: "ignore",
        });
        const window = await display.find(name);
        await play(terminal, () => display.screenshot(window, join(dir, `${name}.png`)), box);
      } finally {
        box.dispose();
      }
    }
  } finally {
    await display.stop();
  }
}

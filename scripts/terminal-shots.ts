// Screenshots of real Pi, in tmux inside xterm under Xvfb.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { SAMPLES } from "../src/core/samples.ts";
import { startDisplay } from "../test/support/display.ts";
import { Sandbox } from "../test/support/sandbox.ts";

const COLOURS = { dark: ["-bg", "#18181e", "-fg", "#d4d4d4"], light: ["-bg", "#ffffff", "-fg", "#222222"] };
const { questions, title } = SAMPLES["kitchen-sink"].call;
const SHOTS = [
  { name: "terminal", theme: "dark", columns: 124, rows: 36, ask: { title, questions } },
  { name: "terminal-context", theme: "light", columns: 100, rows: 54, ask: SAMPLES["readable-context"].call },
] as const;

export async function terminalShots(dir: string): Promise<void> {
  const display = await startDisplay({ width: 1600, height: 1400 });
  try {
    await display.run("xdotool", "mousemove", "1599", "1399");
    for (const { name, theme, columns, rows, ask } of SHOTS) {
      const script = [{ text: "The JSON file is the bottleneck. Before I replace it:", ask }];
      const box = new Sandbox({ script, settings: { theme }, env: { COLORTERM: "truecolor" } });
      try {
        const terminal = await box.terminal({ columns, rows });
        const look = [
          "-fa",
          "DejaVu Sans Mono",
          "-fs",
          "11",
          "-b",
          "12",
          "-T",
          name,
          "-geometry",
          `${columns}x${rows}`,
        ];
        // It ends with the tmux server.
        spawn("xterm", [...look, ...COLOURS[theme], "-e", "tmux", "-u", "-S", terminal.socket, "attach"], {
          env: { ...process.env, ...display.env },
          stdio: "ignore",
        });
        const window = await display.find(name);
        await terminal.say("The ledger is slow. Move it to a real store.");
        await terminal.panel("Type something");
        await display.screenshot(window, join(dir, `${name}.png`));
      } finally {
        box.dispose();
      }
    }
  } finally {
    await display.stop();
  }
}

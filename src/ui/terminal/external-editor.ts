// Pi does not export its own way to the external editor.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TUI } from "@earendil-works/pi-tui";
import { errorText } from "../../core/text.ts";

/** Hands the terminal to the person's editor, and resolves to the text that they saved. */
export async function editExternally(tui: TUI, configured: string | undefined, text: string): Promise<string> {
  const isWindows = process.platform === "win32";
  const command = configured || process.env.VISUAL || process.env.EDITOR || (isWindows ? "notepad" : "nano");
  const [program = "", ...args] = command.split(" ");
  const folder = await mkdtemp(join(tmpdir(), "pi-ask-"));
  const file = join(folder, "answer.md");
  tui.stop();
  try {
    await writeFile(file, text);
    const [code] = await once(spawn(program, [...args, file], { stdio: "inherit", shell: isWindows }), "close");
    if (code !== 0) throw new Error(`${program} ended with code ${code}`);
    return new TextDecoder().decode(await readFile(file)).replace(/\r?\n$/, "");
  } catch (error) {
    throw new Error(`The external editor failed, and your text is unchanged: ${errorText(error)}`);
  } finally {
    tui.start();
    tui.requestRender(true);
    await rm(folder, { recursive: true, force: true });
  }
}

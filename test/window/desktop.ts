import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { stage } from "../support/browser.ts";

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "ask-desktop-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Makes the default browser a script that ends with `code`. Returns a way to read the addresses that it was given. */
export function fakeBrowser(code = 0) {
  const folder = scratch();
  const [script, log] = [join(folder, "browser"), join(folder, "log")];
  writeFileSync(log, "");
  writeFileSync(script, `#!/bin/sh\necho "$1" >> ${log}\nexit ${code}\n`, { mode: 0o755 });
  // xdg-open prefers the desktop's own choice, so there must be none.
  const noChoice = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_DIRS"].map((name) => [
    name,
    folder,
  ]);
  setEnv({ BROWSER: script, XDG_CURRENT_DESKTOP: "X-Generic", ...Object.fromEntries(noChoice) });
  return () => readFileSync(log, "utf8").split("\n").filter(Boolean);
}

/** Asks, and opens the window with this launcher. */
export async function launch(launcher, call, changes) {
  const world = stage({ "window.launcher": launcher }, changes);
  onTestFinished(() => world.stop());
  const id = world.ask(call);
  await world.surface.open(id);
  return {
    ...world,
    id,
    status: () => world.surface.status(id),
    result: () => world.result(id),
    answer: () => world.store.get(id).draft.answers[0],
  };
}

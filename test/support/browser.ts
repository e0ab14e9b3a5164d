// Real browsers, and a window surface for them to look at.
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type LaunchOptions } from "playwright-core";
import { readCall } from "../../src/core/call/read.ts";
import { resultOf } from "../../src/core/result.ts";
import { DEFAULTS, type Settings } from "../../src/core/settings.ts";
import type { Result } from "../../src/core/types.ts";
import { pageFiles } from "../../src/hosts/shared/page-files.ts";
import { SettingsFile } from "../../src/hosts/shared/settings-file.ts";
import { WindowPlaces } from "../../src/hosts/shared/window-places.ts";
import { secretsIn } from "../../src/secrets/files.ts";
import { Store } from "../../src/store/store.ts";
import type { WindowHost } from "../../src/ui/web/server/host.ts";
import { WindowSurface } from "../../src/ui/web/server/index.ts";

function onPath(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on the PATH.`);
  return path;
}

export function launchChromium(options: LaunchOptions = {}): Promise<Browser> {
  return chromium.launch({ executablePath: onPath("chromium", "chromium-browser", "google-chrome"), ...options });
}

/** Stock Firefox, which this channel drives over WebDriver BiDi. Without DNS, its own services reach nobody. */
export async function launchFirefox() {
  // An older Playwright: the current one begins with `emulation.setMediaFeaturesOverride`, which Firefox ESR lacks.
  const { firefox } = await import("playwright-firefox-bidi");
  const executablePath = onPath("firefox-esr", "firefox");
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    firefoxUserPrefs: { "network.dns.disabled": true },
  });
}

interface Stage {
  store: Store;
  host: WindowHost;
  surface: WindowSurface;
  /** Asks anew, even what is open already, and returns the request's id. */
  ask(call: object): string;
  /** Opens a request, and resolves to its address. */
  open(id: string): Promise<string>;
  /** What the model would be told, or undefined while the request is open. */
  result(id: string): Result | undefined;
  stop(): void;
}

function unsavedStore(folder: string): Store {
  return new Store({
    journal: { append() {}, read: () => [] },
    secrets: secretsIn(folder),
    warn() {},
    newId: randomUUID,
    now: () => new Date(),
    after: () => () => {},
  });
}

/** A window surface outside Pi. Unless the settings say otherwise it launches nothing. */
export function stage(settings: Partial<Settings> = {}, changes: Partial<WindowHost> & { store?: Store } = {}): Stage {
  const folder = mkdtempSync(join(tmpdir(), "ask-window-"));
  const { store = unsavedStore(folder) } = changes;
  const file = new SettingsFile(folder);
  file.values = { ...DEFAULTS, "window.launcher": "link", ...settings };
  const host: WindowHost = {
    store,
    settings: file,
    root: join(import.meta.dirname, "..", ".."),
    cacheDir: join(folder, "cache"),
    sessionName: () => undefined,
    files: pageFiles(folder),
    places: new WindowPlaces(folder),
    onStatus() {},
    ...changes,
  };
  const surface = new WindowSurface(host);
  return {
    store,
    host,
    surface,
    ask(call) {
      const read = readCall(call);
      if (!("form" in read) || !read.form) throw new Error(`The call asks nothing: ${JSON.stringify(read)}`);
      return store.add(read.form, { id: randomUUID() }).id;
    },
    async open(id) {
      await surface.open(id);
      const status = surface.status(id);
      if (!status?.address) throw new Error(status?.note ?? "The request is not open.");
      return status.address;
    },
    result(id) {
      const item = store.get(id);
      return item?.outcome && resultOf(item.request, item.draft, item.outcome);
    },
    stop() {
      surface.dispose();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

// The extension's entry, which Pi compiles itself: it finds the build, and registers what cannot wait for a session.
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import type { App } from "./hosts/pi/app.ts";

/** Before this, Pi loses pastes around a panel, and a second dialog orphans the first. */
const OLDEST_PI = "1.5.2";

// Node's own loader is several times quicker than Pi's, which every `import` here goes through.
const { createRequire } = process.getBuiltinModule("node:module");
const nodeRequire = createRequire(import.meta.url);
const { isBuilt, isCheckout }: typeof import("./hosts/shared/built.cjs") = nodeRequire("./hosts/shared/built.cjs");
const ROOT: string = nodeRequire("node:path").resolve(import.meta.dirname, "..");

function sortable(version: string): string {
  return version.replace(/\d+/g, (number) => number.padStart(4, "0"));
}

function stayOff(pi: agent.ExtensionAPI, cause: string): void {
  const message = `pi-ask-anywhere is off: ${cause}`;
  pi.on("session_start", ({ reason }, ctx) => {
    if (reason !== "startup") return;
    if (ctx.hasUI) ctx.ui.notify(message, "warning");
    else process.stderr.write(`${message}\n`);
  });
}

function loadApp(): typeof import("./hosts/pi/app.ts") {
  // Without a build of today's source, Pi's loader compiles the source itself, which takes seconds when it is cold.
  if (!isBuilt(ROOT, "hosts/pi")) return require("./hosts/pi/app.ts");
  const bundle = nodeRequire.resolve("../dist/hosts/pi/app.cjs");
  // A reload must pick up a newer build.
  delete nodeRequire.cache[bundle];
  // Node would not find Pi's own modules, or would load second copies.
  const modules: Record<string, object> = {
    "@earendil-works/pi-coding-agent": agent,
    "@earendil-works/pi-tui": tui,
  };
  // A `require` holds on to all that it has loaded, so each copy of the bundle gets one of its own.
  return createRequire(import.meta.url)(bundle)((name: string) => modules[name] ?? nodeRequire(name));
}

/** A throw from here would stop Pi from starting. */
function createApp(pi: agent.ExtensionAPI): App | undefined {
  try {
    return new (loadApp().App)(pi, ROOT, agent.getAgentDir());
  } catch (error) {
    const cure = isCheckout(ROOT) ? `Run "npm ci --omit=dev --legacy-peer-deps" in ${ROOT}` : "Install it again.";
    stayOff(pi, `it could not load (${String(error).split("\n", 1)}). ${cure}`);
    return undefined;
  }
}

export default function askAnywhere(pi: agent.ExtensionAPI): void {
  if (sortable(agent.VERSION) < sortable(OLDEST_PI)) {
    stayOff(pi, `it needs Pi ${OLDEST_PI} or later, and this is ${agent.VERSION}. Update Pi to use it.`);
    return;
  }
  // A second copy of this package would stop Pi by claiming the same flags. It finds the tool taken, and says so.
  const copies: true[] = [];
  pi.events.emit("pi-ask-anywhere:loaded", copies);
  pi.events.on("pi-ask-anywhere:loaded", (others) => (others as true[]).push(true));
  if (copies.length === 0) {
    pi.registerFlag("ask-surface", { type: "string", description: "Where ask_user opens: auto, terminal or window" });
    pi.registerFlag("ask-headless", {
      type: "string",
      description: "ask_user with nobody there: auto, assume, file or wait",
    });
  }

  const app = createApp(pi);
  if (!app) return;
  // Pi redraws a reloaded transcript before the session starts, so the renderers cannot wait for that.
  pi.registerToolRenderer((name, next) => {
    const others = next();
    return name === "ask_user" && !others?.renderCall ? app.toolRenderers : others;
  });
  pi.registerMessageRenderer("ask-anywhere-result", (...args) => app.renderMessage(...args));
  // The tool itself is registered once the session starts: here, a name that is taken would stop Pi.
  pi.on("session_start", (event, ctx) => app.start(ctx, event));
  // A session made through the SDK, as some subagents are, may never announce its start.
  pi.on("input", (event, ctx) => app.onInput(ctx, event));
}

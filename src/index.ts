// The extension's entry: registration only. The rest loads on first need.
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import type { App } from "./hosts/pi/app.ts";
import { loadApp } from "./load.ts";

/** Before this, Pi loses pastes around a panel, and a second dialog orphans the first. */
const OLDEST_PI = "1.5.2";

function sortable(version: string): string {
  return version.replace(/\d+/g, (number) => number.padStart(4, "0"));
}

function stayOff(pi: agent.ExtensionAPI): void {
  const message = `pi-ask-anywhere is off: it needs Pi ${OLDEST_PI} or later, and this is ${agent.VERSION}. Update Pi to use it.`;
  pi.on("session_start", ({ reason }, ctx) => {
    if (reason !== "startup") return;
    if (ctx.hasUI) ctx.ui.notify(message, "warning");
    else process.stderr.write(`${message}\n`);
  });
}

export default function askAnywhere(pi: agent.ExtensionAPI): void {
  if (sortable(agent.VERSION) < sortable(OLDEST_PI)) {
    stayOff(pi);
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
      description: "ask_user with nobody there: auto, assume or file",
    });
  }

  let loaded: App | undefined;
  const modules = { "@earendil-works/pi-coding-agent": agent, "@earendil-works/pi-tui": tui };
  const app = (): App => {
    loaded ??= loadApp(pi, modules, agent.getAgentDir());
    return loaded;
  };

  // Pi redraws a reloaded transcript before the session starts, so the renderers cannot wait for that.
  pi.registerToolRenderer((name, next) => {
    const others = next();
    return name === "ask_user" && !others?.renderCall ? app().toolRenderers : others;
  });
  pi.registerMessageRenderer("ask-anywhere-result", (...args) => app().renderMessage(...args));
  // The tool itself is registered once the session starts: here, a name that is taken would stop Pi.
  pi.on("session_start", (event, ctx) => app().start(ctx, event));
  // A session made through the SDK, as some subagents are, may never announce its start.
  pi.on("input", (event, ctx) => app().onInput(ctx, event));
}

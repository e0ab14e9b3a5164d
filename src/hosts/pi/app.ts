// What the entry calls: one App for each time that Pi runs the extension's factory.
import type {
  ExtensionAPI,
  ExtensionContext,
  InputEvent,
  InputEventResult,
  MessageRenderer,
  SessionStartEvent,
  ToolRenderers,
} from "@earendil-works/pi-coding-agent";
import { clean } from "../../core/text.ts";
import { secretsIn } from "../../secrets/files.ts";
import { TOOL_NAME } from "../../store/asking.ts";
import type { Journal } from "../../store/journal.ts";
import { Store } from "../../store/store.ts";
import { SettingsFile } from "../shared/settings-file.ts";
import { printLine } from "./inbox/parent.ts";
import type { Paths, Runtime } from "./runtime.ts";
import { frontFor, type Phase, Session } from "./session.ts";
import { sessionJournal } from "./session-journal.ts";
import { messageRenderer, toolRenderers } from "./transcript/rows.ts";

export type { Paths };

export class App {
  readonly toolRenderers: ToolRenderers;
  readonly renderMessage: MessageRenderer;
  readonly #pi: ExtensionAPI;
  readonly #paths: Paths;
  readonly #store: Store;
  #runtime?: Runtime;
  #journal?: Journal;
  #session?: Promise<Session | undefined>;

  constructor(pi: ExtensionAPI, paths: Paths) {
    this.#pi = pi;
    this.#paths = paths;
    // The renderers need the store before there is a session to be its journal.
    this.#store = new Store({
      journal: { append: (entry) => this.#journal?.append(entry), read: () => this.#journal?.read() ?? [] },
      secrets: secretsIn(paths.data),
      warn: (message) => this.#runtime?.tell(message, "warning"),
    });
    this.toolRenderers = toolRenderers(this.#store);
    this.renderMessage = messageRenderer(this.#store);
  }

  async start(ctx: ExtensionContext, event?: SessionStartEvent): Promise<void> {
    this.#session ??= this.#start(ctx, event);
    await this.#session;
  }

  async onInput(ctx: ExtensionContext, event: InputEvent): Promise<InputEventResult | undefined> {
    await this.start(ctx);
    return (await this.#session)?.onInput(event);
  }

  async #start(ctx: ExtensionContext, event?: SessionStartEvent): Promise<Session | undefined> {
    const pi = this.#pi;
    const settings = new SettingsFile(this.#paths.agentDir);
    const flag = (key: "surface" | "headless"): unknown => pi.getFlag(`ask-${key}`);
    const phase: Phase = { isRunning: false, isOver: false };
    const runtime: Runtime = {
      pi,
      ctx,
      paths: this.#paths,
      store: this.#store,
      settings,
      isHeadless: ctx.mode !== "tui" && (!ctx.hasUI || flag("headless") !== undefined),
      get isRunning() {
        return phase.isRunning;
      },
      get isOver() {
        return phase.isOver;
      },
      tell(message, level = "info") {
        if (runtime.isOver) return;
        if (ctx.hasUI) ctx.ui.notify(clean(message), level);
        else printLine(`${TOOL_NAME}: ${clean(message)}`);
      },
    };
    this.#runtime = runtime;
    this.#journal = sessionJournal(pi, ctx, this.#paths.data);
    const rival = pi.getAllTools().find((tool) => tool.name === TOOL_NAME)?.sourceInfo;
    if (rival) {
      const remedy = rival.origin === "package" ? `Run "pi remove ${rival.source}"` : `Remove ${rival.path}`;
      runtime.tell(
        `pi-ask-anywhere is off, because another extension provides ${TOOL_NAME}. ${remedy} and restart Pi.`,
        "warning",
      );
      return undefined;
    }
    const warnings: (string | undefined)[] = await settings.load();
    for (const key of ["surface", "headless"] as const) {
      if (flag(key) !== undefined) warnings.push(settings.override(key, flag(key), `--ask-${key}`));
    }
    for (const warning of warnings) if (warning) runtime.tell(warning, "warning");
    const session = new Session(runtime, phase, await frontFor(runtime));
    await session.start(event);
    return session;
  }
}

// What the entry calls: one App for each time that Pi runs the extension's factory.
import { randomInt } from "node:crypto";
import type {
  ExtensionAPI,
  ExtensionContext,
  InputEvent,
  InputEventResult,
  MessageRenderer,
  SessionStartEvent,
  ToolRenderers,
} from "@earendil-works/pi-coding-agent";
import { clean, errorText } from "../../core/text.ts";
import { JOURNAL_TYPE, TOOL_NAME } from "../../store/journal.ts";
import { Store } from "../../store/store.ts";
import { SettingsFile } from "../shared/settings-file.ts";
import type { Paths, Runtime } from "./runtime.ts";
import { frontFor, Session } from "./session.ts";
import { messageRenderer, toolRenderers } from "./transcript/rows.ts";

export type { Paths };

/** Short enough to cost few tokens. It starts with a letter, so that no editor takes it for a number. */
function newId(): string {
  return randomInt(10 * 36 ** 5, 36 ** 6).toString(36);
}

export class App {
  readonly toolRenderers: ToolRenderers;
  readonly renderMessage: MessageRenderer;
  readonly #pi: ExtensionAPI;
  readonly #paths: Paths;
  readonly #store: Store;
  #runtime?: Runtime;
  #session?: Promise<Session | undefined>;

  constructor(pi: ExtensionAPI, paths: Paths) {
    this.#pi = pi;
    this.#paths = paths;
    this.#store = new Store({
      append: (entry) => this.#append(entry),
      newId,
      now: () => new Date(),
      after(ms, task) {
        const timer = setTimeout(task, ms);
        return () => clearTimeout(timer);
      },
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

  /** A full disk must not cost the answer too: it still goes to the model. */
  #append(entry: object): void {
    try {
      this.#pi.appendEntry(JOURNAL_TYPE, entry);
    } catch (error) {
      this.#runtime?.tell(`The question could not be saved in the session: ${errorText(error)}`, "warning");
    }
  }

  async #start(ctx: ExtensionContext, event?: SessionStartEvent): Promise<Session | undefined> {
    const pi = this.#pi;
    const settings = new SettingsFile(this.#paths.agentDir);
    const flag = (key: "surface" | "headless"): unknown => pi.getFlag(`ask-${key}`);
    const runtime: Runtime = {
      pi,
      ctx,
      paths: this.#paths,
      store: this.#store,
      settings,
      isHeadless: ctx.mode !== "tui" && (!ctx.hasUI || flag("headless") !== undefined),
      isRunning: false,
      isOver: false,
      tell(message, level = "info") {
        if (runtime.isOver) return;
        if (ctx.hasUI) ctx.ui.notify(clean(message), level);
        else process.stderr.write(`${TOOL_NAME}: ${clean(message)}\n`);
      },
    };
    this.#runtime = runtime;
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
    const session = new Session(runtime, await frontFor(runtime));
    await session.start(event);
    return session;
  }
}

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
import { Asker } from "../../asking/asker.ts";
import { TOOL_NAME } from "../../core/declaration.ts";
import { secretsIn } from "../../secrets/files.ts";
import { readChangedFile } from "../../secrets/shown-file.ts";
import type { Journal } from "../../store/journal.ts";
import { dataDir } from "../../system/paths.ts";
import { sessionJournal } from "./branch/journal.ts";
import { isBeforeMessage } from "./branch/read.ts";
import { keepingOf } from "./recall.ts";
import { type Paths, Runtime } from "./runtime.ts";
import { PiSession, uiFor } from "./session.ts";
import { messageRenderer, toolRenderers } from "./transcript/rows.ts";

/** Flags override the file, for this run. */
function loadSettings({ pi, settings, warn }: Runtime): void {
  const warnings: (string | undefined)[] = settings.load();
  for (const key of ["surface", "headless"] as const) {
    const flag = pi.getFlag(`ask-${key}`);
    if (flag !== undefined) warnings.push(settings.override(key, flag, `--ask-${key}`));
  }
  for (const warning of warnings) if (warning) warn(warning);
}

export class App {
  readonly renderMessage: MessageRenderer;
  readonly toolRenderers: ToolRenderers;
  readonly #pi: ExtensionAPI;
  readonly #paths: Paths;
  readonly #asker: Asker;
  #runtime?: Runtime;
  #journal?: Journal;
  #session?: Promise<PiSession | undefined>;

  constructor(pi: ExtensionAPI, root: string, agentDir: string) {
    const paths = { root, agentDir, data: dataDir(agentDir) };
    this.#pi = pi;
    this.#paths = paths;
    // The renderers need the store before there is a session to be its journal.
    this.#asker = new Asker({
      until: "message",
      keeping: () => this.#runtime && keepingOf(this.#runtime),
      isBeforeMessage: (id) => isBeforeMessage(this.#runtime?.ctx.sessionManager.getBranch() ?? [], id),
      journal: { append: (entry) => this.#journal?.append(entry), read: () => this.#journal?.read() ?? [] },
      secrets: secretsIn(paths.data),
      readChange: (path, shown) => readChangedFile(paths.data, path, shown),
      warn: (message) => this.#runtime?.warn(message),
    });
    this.renderMessage = messageRenderer(this.#asker.store);
    this.toolRenderers = toolRenderers(this.#asker.store);
  }

  async start(ctx: ExtensionContext, event?: SessionStartEvent): Promise<void> {
    this.#session ??= this.#start(ctx, event);
    await this.#session;
  }

  async onInput(ctx: ExtensionContext, event: InputEvent): Promise<InputEventResult | undefined> {
    await this.start(ctx);
    return (await this.#session)?.onInput(event);
  }

  async #start(ctx: ExtensionContext, event?: SessionStartEvent): Promise<PiSession | undefined> {
    const pi = this.#pi;
    const runtime = new Runtime(pi, ctx, this.#paths, this.#asker);
    this.#runtime = runtime;
    this.#journal = sessionJournal(pi, ctx, this.#paths.data);
    const rival = pi.getAllTools().find((tool) => tool.name === TOOL_NAME)?.sourceInfo;
    if (rival) {
      const remedy = rival.origin === "package" ? `Run "pi remove ${rival.source}"` : `Remove ${rival.path}`;
      runtime.warn(
        `pi-ask-anywhere is off, because another extension provides ${TOOL_NAME}. ${remedy} and restart Pi.`,
      );
      return undefined;
    }
    loadSettings(runtime);
    const session = new PiSession(runtime, uiFor(runtime));
    await session.start(event);
    return session;
  }
}

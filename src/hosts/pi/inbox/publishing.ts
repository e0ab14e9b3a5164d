// A Pi session as an asker in the inbox. Nothing is loaded or touched until the session has something to publish.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import type { Asker } from "../../../inbox/format.ts";
import type { Publisher } from "../../../inbox/publisher.ts";
import { runningParent } from "../headless/parent.ts";
import type { Runtime } from "../runtime.ts";

function shellWord(text: string): string {
  return /^[\w./:@%+=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** pi-subagents names a session "subagent-AGENT-" and the id of its run. */
function shortName(name: string | undefined): string | undefined {
  return name?.replace(/^subagent-(.+?)-[0-9a-f]{8}-[0-9a-f]{4}-.*/, "$1");
}

export function askerOf({ pi, ctx, paths, isHeadless }: Runtime): Asker {
  const { cwd, sessionManager } = ctx;
  const [session, file] = [sessionManager.getSessionId(), sessionManager.getSessionFile()];
  const parent = isHeadless ? runningParent(paths.data) : undefined;
  // Pi finds a session by its id only in the usual place.
  const name = file && (dirname(dirname(file)) === join(paths.agentDir, "sessions") ? session : file);
  const resume = name && `cd ${shellWord(cwd)} && pi --session ${shellWord(name)}`;
  return {
    session,
    agent: parent ? "subagent" : "pi",
    cwd,
    name: shortName(pi.getSessionName()),
    file,
    resume,
    parent,
  };
}

export class Publishing {
  readonly #runtime: Runtime;
  #publisher?: Promise<Publisher>;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { pi, store, isHeadless } = runtime;
    store.subscribe(({ type }) => type === "asked" && void this.publisher());
    pi.on("session_info_changed", async ({ name }) => (await this.#publisher)?.rename(shortName(name)));
    // No model hears an answer between headless runs, and a subagent's session may be dropped without a shutdown.
    if (isHeadless) pi.on("agent_settled", () => this.close());
  }

  /** Takes the answers that were queued while the session did not run. */
  async collect(): Promise<void> {
    const { ctx, store } = this.#runtime;
    const file = ctx.sessionManager.getSessionFile();
    if (store.open().length > 0 || (file && existsSync(file))) await this.publisher();
  }

  /** Resolves once the open requests are published. */
  publisher(): Promise<Publisher> {
    if (this.#publisher) return this.#publisher;
    const { paths, store, settings, tell } = this.#runtime;
    const asker = askerOf(this.#runtime);
    this.#publisher = import("../../../inbox/publisher.ts").then(({ Publisher }) => {
      const warn = (message: string): void => tell(message, "warning");
      const publisher = new Publisher({ data: paths.data, store, asker, settings, warn });
      publisher.start();
      return publisher;
    });
    return this.#publisher;
  }

  async close(event?: SessionShutdownEvent): Promise<void> {
    const publisher = this.#publisher;
    this.#publisher = undefined;
    await (await publisher)?.close({ moved: event?.reason === "fork" });
  }
}

// A Pi session as an asker in the inbox. Nothing is touched until the session has something to publish.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import type { Who } from "../../../inbox/format.ts";
import type { Publisher } from "../../../inbox/publisher.ts";
import { shellWord } from "../../../system/shell.ts";
import { runningParent } from "../headless/parent.ts";
import type { Runtime } from "../runtime.ts";

/** pi-subagents names a session "subagent-AGENT-" and the id of its run. */
function shortName(name: string | undefined): string | undefined {
  return name?.replace(/^subagent-(.+?)-[0-9a-f]{8}-[0-9a-f]{4}-.*/, "$1");
}

export function whoAsks({ pi, ctx, paths, isHeadless }: Runtime): Who {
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

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { pi, asker, isHeadless } = runtime;
    asker.store.subscribe(({ type }) => type === "asked" && this.publisher());
    pi.on("session_info_changed", ({ name }) => asker.publisher?.rename(shortName(name)));
    // No model hears an answer between headless runs, and a subagent's session may be dropped without a shutdown.
    if (isHeadless) pi.on("agent_settled", () => this.close());
  }

  /** Takes the answers that were queued while the session did not run. */
  collect(): void {
    const { ctx, store } = this.#runtime;
    const file = ctx.sessionManager.getSessionFile();
    if (store.open().length > 0 || (file && existsSync(file))) this.publisher().takeReplies();
  }

  /** The session's requests are published when this returns. */
  publisher(): Publisher {
    const { asker, paths, settings, warn } = this.#runtime;

    return asker.publisher ?? asker.publish({ data: paths.data, who: whoAsks(this.#runtime), settings, warn });
  }

  close(event?: SessionShutdownEvent): Promise<void> {
    return this.#runtime.asker.unpublish({ moved: event?.reason === "fork" });
  }
}

// A call of the tool from an MCP client. Nothing can wake that client's model, so every answer goes in a call's result.

import { type Dialect, serve, waitsForAnswer } from "../../asking/dialect.ts";
import type { FileSession } from "../../asking/file-session.ts";
import { withReason } from "../../asking/reason.ts";
import { readCall } from "../../core/call/read.ts";
import { hasEntries } from "../../core/draft.ts";
import type { Request } from "../../core/types.ts";
import { expireSecrets } from "../../secrets/files.ts";
import { untilFileSettles, withContextFile } from "../shared/context-file.ts";
import type { Caller } from "./caller.ts";
import { renderError, renderResults, type ToolResult } from "./dialect.ts";
import type { Client, McpHost } from "./host.ts";
import { openSession } from "./sessions.ts";

const HEARTBEAT_MS = 5000;
/** How often a waiting call looks for a file that it could not show. */
const LOOK_MS = 500;

function dialectOf(host: McpHost, client: Client): Dialect<unknown, ToolResult> {
  return {
    async read(args) {
      const { form, wait, withdraw } = readCall(args);
      const { cwd, data } = host;
      if (form) await untilFileSettles(form, cwd);
      const told = form && (await host.toldBy(client.name));
      const shown = form && withReason(await withContextFile(form, cwd, data), { data, cwd, ...told });
      return { form: shown, withdraw, wait: form ? waitsForAnswer(host.settings.values.wait, wait) : wait };
    },
    render: (returned) =>
      renderResults(
        returned.map(({ result }) => result),
        host,
      ),
  };
}

export class Calls {
  readonly #host: McpHost;
  readonly #client: Client;
  readonly #sessions = new Map<string | undefined, FileSession>();

  constructor(host: McpHost, client: Client) {
    [this.#host, this.#client] = [host, client];
    void expireSecrets(host.data);
  }

  /** An outcome counts as delivered only when the client has taken the result. */
  async call(
    args: unknown,
    thread: string | undefined,
    caller: Caller,
    limitMs = this.#host.waitMs,
  ): Promise<ToolResult> {
    const { cwd, data } = this.#host;
    const deadline = performance.now() + limitMs;
    const timers: NodeJS.Timeout[] = [];
    let isAskedAnew = false;
    const beat = (): void => caller.progress("Waiting for the user. To answer, run ask-anywhere in a terminal.");
    try {
      const session = this.#sessions.get(thread) ?? openSession(this.#host, this.#client, thread);
      this.#sessions.set(thread, session);
      const { asker } = session;
      // The call that writes the file may wait for a permission, or just be slow.
      const lookForFile = async (request: Request): Promise<void> => {
        if ((await withContextFile(request, cwd, data)).contextPath === undefined) return;
        const item = asker.store.getOpen(request.id);
        if (!item || hasEntries(item.draft)) return;
        isAskedAnew = true;
        asker.withdraw(request.id);
      };
      const { output, acknowledge } = await serve(asker, dialectOf(this.#host, this.#client), args, {
        signal: caller.signal,
        limitMs,
        pending: "unfetched",
        bringsLate: true,
        onWaiting(request) {
          beat();
          timers.push(setInterval(beat, HEARTBEAT_MS));
          if (request.contextError && readCall(args).form) timers.push(setInterval(lookForFile, LOOK_MS, request));
        },
      });
      if (isAskedAnew) {
        acknowledge(false);
        return this.call(args, thread, caller, Math.max(0, deadline - performance.now()));
      }
      caller.onTaken(acknowledge);
      return output;
    } catch (error) {
      return renderError(error);
    } finally {
      for (const timer of timers) clearInterval(timer);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((session) => session.close()));
  }
}

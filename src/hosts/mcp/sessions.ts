// Which journal a call belongs to. No client is handed an answer to a question that it did not ask.
import type { Form } from "../../core/types.ts";
import { findSame } from "../../store/earlier.ts";
import type { RequestState } from "../../store/requests.ts";
import { processName } from "../../system/process.ts";
import {
  type FileSession,
  type FileSessionOptions,
  openFileSession,
  rejoinFileSession,
} from "../shared/file-session.ts";
import type { Client, McpHost } from "./host.ts";
import { showRequests } from "./surfaces.ts";

export interface Session extends FileSession {
  /** Whether this client asked the request. In a journal that an ended client left, it asked only what it asked again. */
  isOurs(item: RequestState): boolean;
  adopt(id: string): void;
}

/**
 * What outlasts a restart of this server, for a client that names no conversation. Claude Code's session id is no more
 * than that, since `--continue` gives the server a new one. Clients that are started from its shell inherit it.
 */
function ownerOf({ name }: Client): string | undefined {
  return (name === "claude-code" && process.env.CLAUDE_CODE_SESSION_ID) || processName(process.ppid);
}

/** The sessions of one conversation. */
export class Sessions {
  /** The conversation's own comes first. */
  readonly all: [Session, ...Session[]];
  readonly #host: McpHost;
  readonly #client: Client;
  readonly #options: FileSessionOptions;

  constructor(host: McpHost, client: Client, conversation: string | undefined) {
    const { data, cwd, settings, warn } = host;
    [this.#host, this.#client] = [host, client];
    this.#options = {
      data,
      settings,
      warn,
      key: JSON.stringify(["mcp", client.name, cwd, conversation]),
      owner: conversation ?? ownerOf(client),
      asker: { agent: client.name, cwd },
    };
    this.all = [this.#attach(openFileSession(this.#options), true)];
  }

  /** The session that has asked the same, which an earlier run of the client may have left; or else the own one. */
  for(form: Form): Session {
    const hasAsked = (items: RequestState[]): boolean => findSame(items, form, { kind: "tool" }) !== undefined;
    const known = this.all.find(({ store }) => hasAsked([...store.open(), ...store.outbox()]));
    if (known) return known;
    const left = rejoinFileSession(this.#options, hasAsked);
    if (!left) return this.all[0];
    const rejoined = this.#attach(left, false);
    this.all.push(rejoined);
    return rejoined;
  }

  #attach(session: FileSession, isOwn: boolean): Session {
    const adopted = new Set<string>();
    const stopShowing = showRequests(this.#host, this.#client, session.store);
    return {
      ...session,
      isOurs: ({ request }) => isOwn || adopted.has(request.id),
      adopt: (id) => void (isOwn || adopted.add(id)),
      close() {
        stopShowing();
        return session.close();
      },
    };
  }
}

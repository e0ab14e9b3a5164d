// This machine's inbox and those of its links, as one. Every viewer uses it.
import { type FSWatcher, watch } from "node:fs";
import { attempt } from "../core/attempt.ts";
import { isEqual } from "../core/json.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Submitted } from "../core/types.ts";
import { Inbox, type InboxOptions } from "../inbox/inbox.ts";
import { Ringer } from "../inbox/ring/ringer.ts";
import { inQueueOrder, type RequestState, type Submission } from "../store/requests.ts";
import { dialCommand } from "./command.ts";
import { downText, Link } from "./link.ts";
import { ringFor } from "./ring.ts";
import { LINKS_FILE, type LinkTarget, linkFolder, readLinks } from "./stored.ts";

/** Without `watch` or `connect`, it has this machine's requests only, and runs no command. */
export class JoinedInbox extends Inbox {
  readonly #options: InboxOptions;
  readonly #links = new Map<string, { link: Link; target: LinkTarget; stopRinging?(): void }>();
  #watcher?: FSWatcher;

  constructor(options: InboxOptions) {
    super(options);
    this.#options = options;
  }

  /** Also keeps the links connected, rings for their requests, and follows `link` and `unlink`. */
  override watch(): void {
    super.watch();
    const onFile = (_event: string, name: string | null): unknown => name === LINKS_FILE && this.#followLinks();
    this.#watcher ??= attempt(() => watch(this.#options.data, { persistent: false }, onFile).on("error", () => {}));
    this.#followLinks();
  }

  /** For one look: tries each link once, or only the one that `id` belongs to, and gives up after `seconds`. */
  async connect({ id, seconds }: { id?: string; seconds?: number }): Promise<void> {
    const targets = this.#targets().filter(({ name }) => id === undefined || name === linkNameOf(id));
    await Promise.all(
      targets.map(async (target) => {
        const link = this.#add(target);
        const timer =
          seconds && setTimeout(() => link.close(`it did not answer within ${seconds} seconds.`), seconds * 1000);
        await link.connect();
        clearTimeout(timer);
      }),
    );
  }

  /** A sentence for each link that is down. */
  downLinks(): string[] {
    return [...this.#links.values()].flatMap(({ link }) => downText(link) ?? []);
  }

  override refresh(): void {
    super.refresh();
    for (const { link } of this.#links.values()) link.refresh();
  }

  override close(): void {
    super.close();
    this.#watcher?.close();
    this.#watcher = undefined;
    for (const name of this.#links.keys()) this.#remove(name);
  }

  override get(id: string): RequestState | undefined {
    return this.#linkOf(id)?.get(id) ?? super.get(id);
  }

  override all(): RequestState[] {
    const linked = [...this.#links.values()].flatMap(({ link }) => link.all());
    return linked.length > 0 ? inQueueOrder([...super.all(), ...linked], (id) => this.isAwaited(id)) : super.all();
  }

  override isAwaited(id: string): boolean {
    return this.#linkOf(id)?.isAwaited(id) ?? super.isAwaited(id);
  }

  override labelOf(id: string): string {
    return this.#linkOf(id)?.labelOf(id) ?? super.labelOf(id);
  }

  override edit(id: string, draft: Draft): void {
    const link = this.#linkOf(id);
    if (link) link.edit(id, draft);
    else super.edit(id, draft);
  }

  override submit(id: string, submission: Submission): Promise<Submitted> {
    return this.#linkOf(id)?.submit(id, submission) ?? super.submit(id, submission);
  }

  override takeBack(id: string): Promise<string | undefined> {
    return this.#linkOf(id)?.takeBack(id) ?? super.takeBack(id);
  }

  #linkOf(id: string): Link | undefined {
    return this.#links.get(linkNameOf(id))?.link;
  }

  #targets(): LinkTarget[] {
    try {
      return readLinks(this.#options.data);
    } catch (error) {
      this.#options.warn(errorText(error));
      return [];
    }
  }

  #followLinks(): void {
    const { data, settings, warn } = this.#options;
    const targets = this.#targets();
    const outdated = [...this.#links.values()].filter(({ target }) => !targets.some((each) => isEqual(each, target)));
    for (const { link } of outdated) this.#remove(link.name);
    for (const target of targets) {
      if (this.#links.has(target.name)) continue;
      const link = this.#add(target);
      const stopRinging = settings && ringFor(link, new Ringer(data, settings, warn), linkFolder(data, link.name));
      this.#links.set(link.name, { link, target, stopRinging });
      link.watch();
    }
    if (outdated.length > 0) this.listeners.emit({ type: "restored" });
  }

  #add(target: LinkTarget): Link {
    const { data, warn } = this.#options;
    const link = new Link({ name: target.name, data, warn, dial: dialCommand(target) });
    link.subscribe((change) => this.listeners.emit(change));
    this.#links.set(link.name, { link, target });
    return link;
  }

  #remove(name: string): void {
    const { link, stopRinging } = this.#links.get(name) ?? {};
    this.#links.delete(name);
    stopRinging?.();
    link?.close();
  }
}

/** The name of the link that a request's id starts with. Empty for an id of this machine. */
function linkNameOf(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf("-")));
}

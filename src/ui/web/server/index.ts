// The window surface: a page for each request, and whatever shows it.
import { setTimeout as pause } from "node:timers/promises";
import { hasEntries } from "../../../core/draft.ts";
import { brief, errorText } from "../../../core/text.ts";
import type { Item } from "../../../store/requests.ts";
import type { WindowHost } from "./host.ts";
import { Launcher } from "./launcher.ts";
import { Pages } from "./pages.ts";
import { listen, type PageServer } from "./server.ts";
import { type Door, issueTicket, newToken, routeWindow } from "./window-routes.ts";

export interface WindowStatus {
  /** Holds the token, so it is for the person's eyes only. Empty if the server could not start. */
  address: string;
  /** One line on why the window fell back, or failed. */
  note?: string;
}

interface View extends Door {
  launcher?: Launcher;
  status?: WindowStatus;
  opening?: Promise<void>;
  /** Resolves once a page from an earlier run has had time to come back. */
  grace?: Promise<void>;
}

/** A page that has lost its server tries again every second. */
const RETURN_MS = 2500;

/** Nothing in it rejects. */
export class WindowSurface {
  readonly #host: WindowHost;
  /** A view outlasts its request, so that a late page is told of the end and a reopened request keeps its address. */
  readonly #views = new Map<string, View>();
  readonly #leave: () => void;
  #loadedPages?: Pages;
  #server?: Promise<PageServer>;
  #isDisposed = false;

  constructor(host: WindowHost) {
    this.#host = host;
    // The host's own listeners go first, since they decide whether an answer is held.
    this.#leave = host.store.subscribe((change) => {
      for (const view of this.#views.values()) {
        if (change.type === "restored" || change.id === view.id) queueMicrotask(() => this.#follow(view));
      }
    });
  }

  /** While the request's window is open, this only brings it to the front. */
  async open(id: string): Promise<void> {
    if (!this.#isOpen(id)) return;
    const view = this.#viewOf(id);
    view.opening ??= this.#show(view).finally(() => {
      view.opening = undefined;
    });
    await view.opening;
  }

  /** Opens the window, unless a page from before a restart is still there. */
  async offer(id: string): Promise<void> {
    const grace = this.#views.get(id)?.grace;
    await grace;
    if (!grace || !this.#loadedPages?.channel(id).visits) await this.open(id);
  }

  /** Serves a request's page and launches nothing. `status` then has its address. */
  async serve(id: string): Promise<void> {
    if (!this.#isOpen(id)) return;
    const view = this.#viewOf(id);
    try {
      const port = await this.#listen(view);
      if (this.#isOpen(id)) this.#host.places.set(id, { port, token: view.token });
    } catch (error) {
      this.#report(view, { address: "", note: `The window could not be prepared: ${brief(errorText(error), 160)}` });
    }
  }

  /** Serves a request where an earlier run did, for a page that may still be open. It launches nothing. */
  async resume(id: string): Promise<void> {
    const place = this.#host.places.get(id);
    if (!place || this.#views.has(id) || this.#isDisposed) return;
    const view = this.#viewOf(id);
    view.grace = pause(RETURN_MS, undefined, { ref: false });
    await this.#listen(view, place.port).catch(() => {});
    this.#follow(view);
  }

  status(id: string): WindowStatus | undefined {
    return this.#views.get(id)?.status;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#leave();
    this.#loadedPages?.close();
    for (const view of this.#views.values()) view.closeWindow();
    this.#views.clear();
    this.#server?.then(
      (server) => server.close(),
      () => {},
    );
  }

  #pages(): Pages {
    this.#loadedPages ??= new Pages(this.#host);
    return this.#loadedPages;
  }

  #isOpen(id: string): boolean {
    return !this.#isDisposed && this.#host.store.getOpen(id) !== undefined;
  }

  #viewOf(id: string): View {
    const view: View = this.#views.get(id) ?? {
      id,
      token: this.#host.places.get(id)?.token ?? newToken(),
      closeWindow: () => view.launcher?.close(),
    };
    this.#views.set(id, view);
    return view;
  }

  /** Starts the server if need be: on `port`, or on any if that is taken. Resolves to the one it has. */
  async #listen(view: View, port = 0): Promise<number> {
    const pages = this.#pages();
    const start = (on: number): Promise<PageServer> =>
      listen(on, pages.assets.build, (exchange) => routeWindow(pages, [...this.#views.values()], exchange));
    this.#server ??= start(port).catch(() => start(0));
    const server = await this.#server.catch((error) => {
      this.#server = undefined;
      throw error;
    });
    this.#report(view, { address: `http://127.0.0.1:${server.port}/${view.token}/` });
    return server.port;
  }

  async #show(view: View): Promise<void> {
    await this.serve(view.id);
    const address = view.status?.address;
    if (!address || !this.#isOpen(view.id)) return;
    const channel = this.#pages().channel(view.id);
    view.launcher ??= new Launcher(this.#host, channel, (note) => this.#report(view, { note }));
    await view.launcher.show(address, () => new URL(issueTicket(view), address).href);
  }

  #report(view: View, change: Partial<WindowStatus>): void {
    if (!this.#isOpen(view.id)) return;
    view.status = { address: "", ...view.status, ...change };
    this.#host.onStatus();
  }

  /** Clears up after a request that has ended. One that is on another branch keeps its place. */
  #follow(view: View): void {
    if (this.#isDisposed || this.#isOpen(view.id)) return;
    const item = this.#host.store.get(view.id);
    if (item && !item.held) this.#host.places.set(view.id, undefined);
    if (!item || !hasMoreToSay(item, this.#loadedPages?.channel(view.id).winner !== undefined)) view.closeWindow();
    if (!view.status) return;
    view.status = undefined;
    this.#host.onStatus();
  }
}

/** Whether an ended request's window stays: its own answer is not with the agent yet, or its entries were not sent. */
function hasMoreToSay({ outcome, draft, held, queued }: Item, isAnsweredThere: boolean): boolean {
  if (isAnsweredThere) return Boolean(held || queued);
  return hasEntries(draft) && (outcome?.replacement !== undefined || outcome?.status === "withdrawn");
}

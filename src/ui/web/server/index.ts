// The window surface: a page for each request, and whatever shows it.
import { setTimeout as pause } from "node:timers/promises";
import { hasEntries } from "../../../core/draft.ts";
import { brief, errorText } from "../../../core/text.ts";
import { leavesText } from "../../../core/unsent.ts";
import { followUpOf, type RequestState } from "../../../store/requests.ts";
import type { WindowHost } from "./host.ts";
import { Launcher, type Sighting } from "./launcher.ts";
import { Pages } from "./pages.ts";
import { listen, type PageServer } from "./server.ts";
import { type Door, issueTicket, newToken, routeWindow } from "./window-routes.ts";

export interface WindowStatus {
  /** Holds the token, so it is for the person's eyes only. Empty if the server could not start. */
  address: string;
  /** One line on why the window fell back, or failed. */
  note?: string;
}

interface ServedRequest extends Door {
  launcher?: Launcher;
  /** The request whose window went on to this one. */
  before?: ServedRequest;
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
  /** An entry outlasts its request, so that a late page is told of the end and a reopened request keeps its address. */
  readonly #served = new Map<string, ServedRequest>();
  readonly #leave: () => void;
  #loadedPages?: Pages;
  #server?: Promise<PageServer>;
  #isDisposed = false;

  constructor(host: WindowHost) {
    this.#host = host;
    this.#leave = host.store.subscribe((change) => {
      if (change.type === "asked") this.#linkFollowUps();
      for (const served of this.#served.values())
        if (change.type === "restored" || change.id === served.id) this.#follow(served);
    });
  }

  /** While the request's window is open, this only brings it to the front. */
  async open(id: string): Promise<void> {
    if (!this.#isOpen(id)) return;
    const served = this.#servedOf(id);
    served.opening ??= this.#show(served).finally(() => {
      served.opening = undefined;
    });
    await served.opening;
  }

  /** Opens the window, unless a page from before a restart, or one that asked back, comes to the request. */
  async offer(id: string): Promise<void> {
    // The caller may have heard of the request before this surface has.
    this.#linkFollowUps();
    const grace = this.#served.get(id)?.grace;
    await grace;
    if (!grace || !this.#served.get(id)?.enteredAt) await this.open(id);
  }

  /** Serves a request's page and launches nothing. `status` then has its address. */
  async serve(id: string): Promise<void> {
    if (!this.#isOpen(id)) return;
    const served = this.#servedOf(id);
    try {
      const port = await this.#listen(served);
      if (this.#isOpen(id)) this.#host.places.set(id, { port, token: served.token });
    } catch (error) {
      this.#report(served, { address: "", note: `The window could not be prepared: ${brief(errorText(error), 160)}` });
    }
  }

  /** Serves a request where an earlier run did, for a page that may still be open. It launches nothing. */
  async resume(id: string): Promise<void> {
    const place = this.#host.places.get(id);
    if (!place || this.#served.has(id) || this.#isDisposed) return;
    const served = this.#servedOf(id);
    served.grace = pause(RETURN_MS, undefined, { ref: false });
    await this.#listen(served, place.port).catch(() => {});
    this.#follow(served);
  }

  status(id: string): WindowStatus | undefined {
    return this.#served.get(id)?.status;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#leave();
    this.#loadedPages?.close();
    for (const served of this.#served.values()) served.closeWindow();
    this.#served.clear();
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

  #servedOf(id: string): ServedRequest {
    const served: ServedRequest = this.#served.get(id) ?? {
      id,
      token: this.#host.places.get(id)?.token ?? newToken(),
      closeWindow() {
        served.launcher?.close();
        served.before?.closeWindow();
      },
    };
    this.#served.set(id, served);
    return served;
  }

  /** Starts the server if need be: on `port`, or on any if that is taken. Resolves to the one it has. */
  async #listen(served: ServedRequest, port = 0): Promise<number> {
    const pages = this.#pages();
    const start = (on: number): Promise<PageServer> =>
      listen(on, pages.assets.build, (call) => routeWindow(pages, [...this.#served.values()], call));
    this.#server ??= start(port).catch(() => start(0));
    const server = await this.#server.catch((error) => {
      this.#server = undefined;
      throw error;
    });
    // Whoever has the old port could pass an old page's challenge on to this one, and be given its token.
    const place = this.#host.places.get(served.id);
    if (place?.token === served.token && place.port !== server.port) served.token = newToken();
    this.#report(served, { address: `http://127.0.0.1:${server.port}/${served.token}/` });
    return server.port;
  }

  async #show(served: ServedRequest): Promise<void> {
    await this.serve(served.id);
    const address = served.status?.address;
    if (!address || !this.#isOpen(served.id)) return;
    const { bell } = this.#pages();
    const sighting = (): Sighting => ({ enteredAt: served.enteredAt, isInView: bell.isListenedFor(served.id) });
    served.launcher ??= new Launcher(this.#host, served.id, sighting, (note) => this.#report(served, { note }));
    await served.launcher.show(address, () => new URL(issueTicket(served), address).href);
  }

  #report(served: ServedRequest, change: Partial<WindowStatus>): void {
    if (!this.#isOpen(served.id)) return;
    served.status = { address: "", ...served.status, ...change };
    this.#host.onStatus();
  }

  /** After an Ask back from a page, that page goes on to what the model asks or says next, and no other opens. */
  #linkFollowUps(): void {
    const { store } = this.#host;
    for (const served of this.#served.values()) {
      const isWaiting = !served.next && store.get(served.id)?.outcome?.via === "window";
      const id = isWaiting && followUpOf(store, served.id)?.request.id;
      if (!id) continue;
      const next = this.#servedOf(id);
      served.next = `/${next.token}/`;
      next.before = served;
      next.grace = pause(RETURN_MS, undefined, { ref: false });
      void this.serve(id);
    }
  }

  /** Clears up after a request that has ended. One that is on another branch keeps its place. */
  #follow(served: ServedRequest): void {
    if (this.#isDisposed || this.#isOpen(served.id)) return;
    const item = this.#host.store.get(served.id);
    if (item && !item.queued) this.#host.places.set(served.id, undefined);
    if (!item || !hasMoreToSay(item)) served.closeWindow();
    if (!served.status) return;
    served.status = undefined;
    this.#host.onStatus();
  }
}

/** Whether an ended request's window stays: for its own answer to arrive, for a reply, or for what was not sent. */
function hasMoreToSay({ request, outcome, draft, queued }: RequestState): boolean {
  if (leavesText(request, draft, outcome?.status)) return true;
  if (outcome?.via === "window") return Boolean(queued) || outcome.status === "clarify";
  return hasEntries(draft) && (outcome?.replacement !== undefined || outcome?.status === "withdrawn");
}

// The window surface. Its server is loaded when a request first needs it.

import { errorText } from "../../../core/text.ts";
import type { RequestState, Requests } from "../../../store/requests.ts";
import { cacheDir } from "../../../system/paths.ts";
import { hasDisplay } from "../../../ui/web/server/display.ts";
import type { WindowStatus, WindowSurface } from "../../../ui/web/server/index.ts";
import { pageFiles } from "../../shared/page-files.ts";
import { WindowPlaces } from "../../shared/window-places.ts";
import { savePicture } from "../delivery/pictures.ts";
import type { Queue } from "../inbox/queue.ts";
import type { Runtime } from "../runtime.ts";

/** How many of a branch's last requests may still have a page open from an earlier run. */
const RECENT = 100;

export class LazyWindow {
  readonly #runtime: Runtime;
  readonly #requests: Requests;
  readonly #onStatus: () => void;
  readonly #places: WindowPlaces;
  readonly #leave: () => void;
  #surface?: WindowSurface;

  constructor(runtime: Runtime, queue: Queue, onStatus: () => void) {
    this.#runtime = runtime;
    this.#requests = queue.withInbox;
    this.#onStatus = onStatus;
    this.#places = new WindowPlaces(runtime.paths.data);
    this.#leave = queue.subscribe((change) => {
      if (change.type === "asked") this.#resume(change.id);
      if (change.type !== "restored") return;
      for (const { request } of [...runtime.store.all().slice(-RECENT), ...queue.open()]) this.#resume(request.id);
    });
  }

  /** Opens the window if the `surface` setting wants one for this request. */
  offer({ request }: RequestState): void {
    const { surface } = this.#runtime.settings.values;
    if (surface === "window" || (surface === "auto" && request.html && hasDisplay()))
      void this.#use((window) => window.offer(request.id));
  }

  open(id: string): Promise<void> {
    return this.#use((window) => window.open(id));
  }

  /** The page's address, with nothing launched. Undefined if it cannot be served. */
  async address(id: string): Promise<string | undefined> {
    await this.#use((window) => window.serve(id));
    return this.status(id)?.address || undefined;
  }

  status(id: string): WindowStatus | undefined {
    return this.#surface?.status(id);
  }

  dispose(): void {
    this.#leave();
    this.#surface?.dispose();
  }

  #resume(id: string): void {
    if (this.#places.get(id)) void this.#use((window) => window.resume(id));
  }

  async #use(task: (window: WindowSurface) => Promise<void>): Promise<void> {
    const runtime = this.#runtime;
    try {
      const { WindowSurface } = await import("../../../ui/web/server/index.ts");
      if (runtime.isOver) return;
      this.#surface ??= new WindowSurface({
        store: this.#requests,
        settings: runtime.settings,
        root: runtime.paths.root,
        files: { ...pageFiles(runtime.paths.data), keepPicture: (bytes) => savePicture(runtime, bytes) },
        cacheDir: cacheDir(runtime.paths.data),
        places: this.#places,
        sessionName: () => (runtime.isOver ? undefined : runtime.pi.getSessionName()),
        onStatus: this.#onStatus,
      });
      await task(this.#surface);
    } catch (error) {
      runtime.warn(`The window could not open: ${errorText(error)}`);
    }
  }
}

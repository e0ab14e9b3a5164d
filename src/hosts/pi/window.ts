// The window surface, which costs nothing until someone opens it.
import { errorText } from "../../core/text.ts";
import type { Item } from "../../store/requests.ts";
import { hasDisplay } from "../../ui/web/server/display.ts";
import type { WindowSurface } from "../../ui/web/server/index.ts";
import { savePicture } from "./pictures.ts";
import type { Runtime } from "./runtime.ts";

export class LazyWindow {
  readonly #runtime: Runtime;
  readonly #onStatus: () => void;
  #surface?: WindowSurface;

  constructor(runtime: Runtime, onStatus: () => void) {
    this.#runtime = runtime;
    this.#onStatus = onStatus;
  }

  /** Opens the window if the `surface` setting wants one for this request. */
  offer({ request }: Item): void {
    const { surface } = this.#runtime.settings.values;
    if (surface === "window" || (surface === "auto" && request.html && hasDisplay())) void this.open(request.id);
  }

  async open(id: string): Promise<void> {
    const runtime = this.#runtime;
    try {
      const { createWindowSurface } = await import("../../ui/web/server/index.ts");
      if (runtime.isOver) return;
      this.#surface ??= createWindowSurface({
        store: runtime.store,
        settings: runtime.settings,
        root: runtime.paths.root,
        cacheDir: runtime.paths.cache,
        sessionName: () => (runtime.isOver ? undefined : runtime.pi.getSessionName()),
        saveImage: (bytes) => savePicture(runtime, bytes),
        onStatus: this.#onStatus,
      });
      await this.#surface.open(id);
    } catch (error) {
      runtime.tell(`The window could not open: ${errorText(error)}`, "warning");
    }
  }

  status(id: string): ReturnType<WindowSurface["status"]> {
    return this.#surface?.status(id);
  }

  dispose(): void {
    this.#surface?.dispose();
  }
}

// Shows one request's page: in a native window, else in the browser, else by its address alone.
import { brief, errorText } from "../../../core/text.ts";
import { openInBrowser } from "./browser.ts";
import type { WindowHost } from "./host.ts";
import { type NativeWindow, openNative } from "./native.ts";
import { titleOf } from "./title.ts";

/** How long a browser may take to load the page before it is asked again. */
const BROWSER_START_MS = 10_000;

/** What the server knows of the request's pages. */
export interface Sighting {
  enteredAt?: number;
  isInView: boolean;
}

export class Launcher {
  readonly #host: WindowHost;
  readonly #id: string;
  readonly #sighting: () => Sighting;
  readonly #setNote: (note: string | undefined) => void;
  #native?: NativeWindow;
  #browserOpenedAt?: number;

  constructor(host: WindowHost, id: string, sighting: () => Sighting, setNote: (note: string | undefined) => void) {
    this.#host = host;
    this.#id = id;
    this.#sighting = sighting;
    this.#setNote = setNote;
  }

  /** A browser gets its address on a command line, which other users can read. `ticket` makes one that works once. */
  async show(address: string, ticket: () => string): Promise<void> {
    if (this.#native?.isOpen()) return this.#native.raise();
    if (this.#isInBrowser()) return;
    const choice = this.#host.settings.values["window.launcher"];
    this.#setNote(undefined);
    if (choice === "link") return;
    if (choice === "browser") return this.#showInBrowser(ticket());

    const item = this.#host.store.get(this.#id);
    if (!item) return;
    const title = titleOf(item, this.#host);
    try {
      this.#native = openNative(this.#host, {
        url: `${address}?native`,
        title,
        atPointer: !!item.request.followCursor,
      });
      await this.#native.shown;
    } catch (error) {
      const cause = brief(errorText(error), 120).replace(/\.$/, "");
      if (choice === "auto") await this.#showInBrowser(ticket(), cause);
      else this.#setNote(`No native window (${cause}): open the link.`);
    }
  }

  close(): void {
    this.#native?.close();
    this.#native = undefined;
    this.#browserOpenedAt = undefined;
  }

  #isInBrowser(): boolean {
    const openedAt = this.#browserOpenedAt;
    if (openedAt === undefined) return false;
    const { enteredAt = 0, isInView } = this.#sighting();
    return isInView || (enteredAt < openedAt && Date.now() - openedAt < BROWSER_START_MS);
  }

  async #showInBrowser(address: string, nativeCause?: string): Promise<void> {
    const fail = (error: unknown): void => {
      const cause = brief(errorText(error), 120);
      const causes = [...new Set([nativeCause ?? cause, cause])].join("; ");
      this.#browserOpenedAt = undefined;
      this.#setNote(`No ${nativeCause ? "window or " : ""}browser (${causes}): open the link.`);
    };
    this.#browserOpenedAt = Date.now();
    if (nativeCause) this.#setNote(`No native window (${nativeCause}): opened in the browser.`);
    await openInBrowser(address, fail).catch(fail);
  }
}

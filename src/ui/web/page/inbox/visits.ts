// The requests that this tab has opened. Each keeps its page, so it opens again offline, with a typed secret still there.
import { PageConnection } from "../net/connection.ts";
import type { SharedSettings } from "../net/settings.ts";
import type { Appearance } from "../state/appearance.ts";
import { Page } from "../state/page.ts";

export class Visits {
  readonly #pages = new Map<string, Promise<Page>>();
  readonly #loaded = new Map<string, Page>();
  readonly #load: (id: string) => Promise<Page>;

  constructor(settings: SharedSettings, appearance: Appearance, back: () => void) {
    this.#load = async (id): Promise<Page> => new Page(await PageConnection.load(settings, id), appearance, back);
  }

  /** Also saves what another tab left unsaved. Rejects with a message for the person. */
  open(id: string): Promise<Page> {
    if (this.#loaded.get(id)?.connection.isBehindStash && !this.hasUnkeptSecret(id)) this.forget(id);
    const page = this.#pages.get(id) ?? this.#load(id);
    this.#pages.set(id, page);
    page.then(
      (loaded) => this.#loaded.set(id, loaded),
      () => this.forget(id),
    );
    return page;
  }

  /** Whether a secret was typed for the request, and goes when this tab closes. */
  hasUnkeptSecret(id: string): boolean {
    return this.#loaded.get(id)?.answering.hasUnkeptSecret ?? false;
  }

  forget(id: string): void {
    this.#pages.delete(id);
    this.#loaded.delete(id);
  }
}

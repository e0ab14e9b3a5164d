// The requests that this tab has opened. Each keeps its page, so it opens again offline, with a typed secret still there.
import { PageConnection } from "../net/connection.ts";
import type { SharedSettings } from "../net/settings.ts";
import type { Appearance } from "../state/appearance.ts";
import { Page } from "../state/page.ts";

export class Visits {
  readonly #pages = new Map<string, Promise<Page>>();
  readonly #load: (id: string) => Promise<Page>;

  constructor(settings: SharedSettings, appearance: Appearance, back: () => void) {
    this.#load = async (id): Promise<Page> => new Page(await PageConnection.load(settings, id), appearance, back);
  }

  /** Also saves what an earlier tab left unsaved. Rejects with a message for the person. */
  open(id: string): Promise<Page> {
    const page = this.#pages.get(id) ?? this.#load(id);
    this.#pages.set(id, page);
    page.catch(() => this.forget(id));
    return page;
  }

  forget(id: string): void {
    this.#pages.delete(id);
  }
}

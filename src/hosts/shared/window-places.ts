// Where each open request's page is served: one private file for each, since a session file may be shared.

import { hash } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import { readStored, writeStored } from "../../system/files.ts";
import type { PagePlace, Places } from "../../ui/web/server/host.ts";

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const PlaceSchema = v.object({
  v: v.literal(1),
  port: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535)),
  token: v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/)),
});

function isFresh(path: string): boolean {
  return Date.now() - statSync(path).mtimeMs < LIFETIME_MS;
}

export class WindowPlaces implements Places {
  readonly #folder: string;

  /** `data` is our folder in the agent directory. */
  constructor(data: string) {
    this.#folder = join(data, "windows");
  }

  get(id: string): PagePlace | undefined {
    const path = this.#pathOf(id);
    const place = attempt(() => isFresh(path)) ? readStored(PlaceSchema, path) : undefined;
    return place && { port: place.port, token: place.token };
  }

  set(id: string, place: PagePlace | undefined): void {
    try {
      if (!place) return void rmSync(this.#pathOf(id), { force: true });
      writeStored(this.#pathOf(id), { v: 1, ...place });
      const paths = readdirSync(this.#folder).map((name) => join(this.#folder, name));
      for (const path of paths) if (!isFresh(path)) rmSync(path, { force: true });
    } catch {
      // The page works without it, until the process ends.
    }
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${hash("sha256", id).slice(0, 16)}.json`);
  }
}

import type { SettingsAccess } from "../../../core/settings.ts";
import type { Requests } from "../../../store/requests.ts";

/** The files that a page can make. A rejection's message is for the person. */
export interface PageFiles {
  /** Checks and stores a picture, and resolves to its path. */
  keepPicture(bytes: Uint8Array): Promise<string>;
  isKeptPicture(path: string): boolean;
  /** Resolves to the path of the value's file. */
  keepSecret(value: string): Promise<string>;
  isKeptSecret(path: string): boolean;
}

/** What the page's server needs from whoever runs it. */
export interface PageHost {
  /** `labelOf` says who asks, in words that tell it from the other askers. */
  store: Requests & { labelOf?(id: string): string };
  settings: SettingsAccess;
  /** The package's folder. */
  root: string;
  files: PageFiles;
  /** The name of the session whose requests have no `source`. */
  sessionName?(): string | undefined;
  /** Who asks those requests, if that is not Pi. */
  asker?: string;
}

/** Where a request's page is served. */
export interface PagePlace {
  port: number;
  token: string;
}

/** Places that outlast the process, so that an open page finds its request again. Neither method throws. */
export interface Places {
  get(id: string): PagePlace | undefined;
  /** Undefined forgets it. */
  set(id: string, place: PagePlace | undefined): void;
}

export interface WindowHost extends PageHost {
  /** Writable and persistent. It may not exist yet. */
  cacheDir: string;
  places: Places;
  /** Called when `status()` has changed. */
  onStatus(): void;
}

import type { SettingsAccess } from "../../../core/settings.ts";
import type { Requests } from "../../../store/requests.ts";

/** What the window needs from Pi. */
export interface WindowHost {
  store: Requests;
  settings: SettingsAccess;
  /** The package's folder. */
  root: string;
  /** Writable and persistent. It may not exist yet. */
  cacheDir: string;
  sessionName(): string | undefined;
  /** Checks and stores a picture. Resolves to its path, or rejects with a message for the person. */
  saveImage(bytes: Uint8Array): Promise<string>;
  /** Called when `status()` has changed. */
  onStatus(): void;
}

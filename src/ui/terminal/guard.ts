// The typing guard: decides when a question that has arrived may take the keyboard.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { getKeybindings, isKeyRelease } from "@earendil-works/pi-tui";
import { FIRST_REPEAT_MS } from "./opening.ts";

/** A pause of this length ends typing. */
export const QUIET_MS = 1000;
/** How often to look whether another dialog has closed. */
const POLL_MS = 50;

/** Mouse and focus reports, and a terminal's replies to queries, are not typing. */
export function isTyping(data: string): boolean {
  return !isKeyRelease(data) && !(data.startsWith("\x1b") && /^.(?:\[[<?IO]|[\]P_].)/.test(data));
}

interface GuardHost {
  ui: ExtensionUIContext;
  /** False while a selector or another extension's dialog has the keyboard. */
  isInEditor(): boolean;
  /** The waiting question may open. */
  release(byPerson: boolean): void;
}

export class TypingGuard {
  readonly #host: GuardHost;
  readonly #stopListening: () => void;
  #lastKeyAt = 0;
  #wasSubmit = false;
  /** Which keys are dropped, until the person pauses: all, the next Enter, or the repeats of that Enter. */
  #dropping?: "all" | "submit" | "repeats";
  /** `quiet` waits for a pause; `held` waits for the person, because they have begun a message. */
  #state: "idle" | "quiet" | "held" = "idle";
  #timer?: NodeJS.Timeout;

  constructor(host: GuardHost) {
    this.#host = host;
    this.#stopListening = host.ui.onTerminalInput((data) => this.#onKey(data));
  }

  get isWaiting(): boolean {
    return this.#state !== "idle";
  }

  /** Whether the last key was an Enter that may still be held down. */
  get isAfterEnter(): boolean {
    return this.#wasSubmit && Date.now() - this.#lastKeyAt < FIRST_REPEAT_MS;
  }

  /**
   * Calls `release` now, or as soon as that takes no key from the person. `fromNow` starts the pause afresh:
   * after a start, a fork or a move in the tree, Pi may be about to put text in the editor.
   */
  wait({ fromNow }: { fromNow: boolean }): void {
    if (fromNow) this.#lastKeyAt = Date.now();
    if (this.#state === "idle") this.#state = "quiet";
    this.#check();
  }

  /**
   * The panel has closed under the person's fingers. The rest of their sentence goes to Pi's editor, but not the Enter
   * that would send it to the model as a message. The rest of a secret goes nowhere.
   */
  onInterrupted({ wasSecret }: { wasSecret: boolean }): void {
    this.#dropping = wasSecret ? "all" : "submit";
    if (wasSecret) this.#lastKeyAt = Date.now();
  }

  /** A panel has the keyboard again. */
  onShown(): void {
    this.reset();
    if (this.#dropping !== "all") this.#dropping = undefined;
  }

  reset(): void {
    this.#state = "idle";
    clearTimeout(this.#timer);
  }

  dispose(): void {
    this.reset();
    this.#stopListening();
  }

  #later(ms: number, task: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(task, ms);
  }

  #check(): void {
    if (this.#state !== "quiet") return;
    const left = this.#lastKeyAt + QUIET_MS - Date.now();
    if (this.#host.ui.getEditorText() !== "") this.#state = "held";
    else if (left > 0 || !this.#host.isInEditor()) this.#later(POLL_MS, () => this.#check());
    else this.#release(false);
  }

  #release(byPerson: boolean): void {
    this.reset();
    this.#host.release(byPerson);
  }

  #onKey(data: string): { consume: true } | undefined {
    if (!isTyping(data)) return undefined;
    if (Date.now() - this.#lastKeyAt >= QUIET_MS) this.#dropping = undefined;
    this.#lastKeyAt = Date.now();
    const keys = getKeybindings();
    const isSubmit = keys.matches(data, "tui.input.submit");
    this.#wasSubmit = isSubmit;
    if (this.#dropping === "all") return { consume: true };
    if (this.#dropping && isSubmit) {
      this.#dropping = "repeats";
      return { consume: true };
    }
    if (this.#dropping === "repeats") this.#dropping = undefined;
    if (this.#state === "idle" || !this.#host.isInEditor()) return undefined;
    const text = this.#host.ui.getEditorText();
    if (text !== "") this.#state = "held";
    if (isSubmit && text === "") {
      this.#release(this.#state === "held");
      return { consume: true };
    }
    if (isSubmit || keys.matches(data, "app.message.followUp")) this.#later(0, () => this.#afterSubmit(text));
    return undefined;
  }

  #afterSubmit(text: string): void {
    if (this.#host.ui.getEditorText() !== "") return;
    // A command may be about to open a screen of its own.
    if (text.startsWith("/") || !this.#host.isInEditor()) {
      this.#state = "quiet";
      this.#check();
    } else this.#release(false);
  }
}

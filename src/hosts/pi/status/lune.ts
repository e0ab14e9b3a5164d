// A cell in Lune Dock, when that extension is there. Its registry is found by shape and never created here.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth } from "@earendil-works/pi-tui";
import { plural } from "../../../core/text.ts";
import { type DockState, nextHeader } from "./dock.ts";

const HOST = Symbol.for("@lune_99/pi-lune-extensions-core/host");

type Snapshot = Record<"base" | "detail" | "full", Component>;

interface Registry {
  protocolVersion?: unknown;
  registerContribution?(scope: object, contribution: object): () => void;
}

interface LuneHost {
  /** Pi's `ctx.ui`, by which the registry tells sessions apart. */
  scope: { readonly theme: Theme };
  state(): DockState;
  activate(): Promise<void>;
  onPresence(): void;
}

export class LuneCell {
  /** Whether a visible dock shows the cell, which makes our own line redundant. */
  isShown = false;
  readonly #host: LuneHost;
  readonly #listeners = new Set<(snapshot: Snapshot) => void>();
  #release?: () => void;

  constructor(host: LuneHost) {
    this.#host = host;
  }

  /** Publishes the state. Lune makes its registry lazily, so this also looks for it again. */
  update(): void {
    try {
      this.#release ??= this.#register();
      for (const listener of this.#listeners) listener(this.#snapshot());
    } catch {
      // The interface is not a promised one. If it has changed, our own line serves.
      this.dispose();
    }
  }

  dispose(): void {
    const release = this.#release;
    this.#release = undefined;
    this.#listeners.clear();
    this.isShown = false;
    try {
      release?.();
    } catch {
      // Nothing is left to undo.
    }
  }

  #register(): (() => void) | undefined {
    const registry = (globalThis as { [HOST]?: { dock?: Registry } })[HOST]?.dock;
    if (registry?.protocolVersion !== 1) return undefined;
    return registry.registerContribution?.(this.#host.scope, {
      id: "ask-anywhere",
      getSnapshot: () => this.#snapshot(),
      subscribe: (listener: (snapshot: Snapshot) => void) => {
        this.#listeners.add(listener);
        return () => this.#listeners.delete(listener);
      },
      activate: () => this.#host.activate(),
      onHostPresenceChange: (isPresent: boolean) => {
        this.isShown = isPresent;
        this.#host.onPresence();
      },
    });
  }

  #snapshot(): Snapshot {
    const state = this.#host.state();
    const { open, assumptions, elsewhere = 0, isBlocking } = state;
    const base = [isBlocking && "agent waiting"];
    const detail = [
      ...base,
      open > 0 && `${open} open`,
      assumptions > 0 && plural(assumptions, "assumption"),
      elsewhere > 0 && `${elsewhere} elsewhere`,
    ];
    const cell = (parts: (string | false)[]): Component => ({
      invalidate: () => {},
      render: (width) => {
        const { theme } = this.#host.scope;
        const name = open + assumptions + elsewhere > 0 ? theme.fg("warning", "● Ask") : theme.fg("dim", "○ Ask");
        return [truncateToWidth([name, ...parts].filter(Boolean).join(" · "), width, "…")];
      },
    });
    return { base: cell(base), detail: cell(detail), full: cell([...detail, nextHeader(state)]) };
  }
}

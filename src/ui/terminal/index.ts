// The terminal surface: which request has the panel, and when.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { type Component, isKeyRelease } from "@earendil-works/pi-tui";
import { type Change, following, type RequestState } from "../../store/requests.ts";
import { TypingGuard } from "./guard.ts";
import type { Look } from "./look.ts";
import { Panel, type PanelHost } from "./panel.ts";

interface TerminalHost extends Omit<PanelHost, "look" | "bindings" | "others" | "nextRequest" | "putAway"> {
  ui: ExtensionUIContext;
  highlight: Look["highlight"];
  /** False while a selector or another extension's dialog has the keyboard. */
  isInEditor(): boolean;
  /** A request got the panel for the first time. */
  onFirstShown(item: RequestState): void;
  /** `state` changed. */
  onState(): void;
}

/** `held`: a question has arrived, and leaves the keyboard alone for now. */
type TerminalState = { at: "open" | "held" | "away"; next: RequestState } | { at: "empty" };

export class TerminalSurface {
  readonly #host: TerminalHost;
  readonly #guard: TypingGuard;
  readonly #stops: (() => void)[];
  /** Panels outlive being put away, and so do their cursors, undo and collapsed pastes. */
  readonly #panels = new Map<string, Panel>();
  /** Requests that were put away, the latest last. */
  #away: string[] = [];
  #shown?: { id: string; hasSecret: boolean; close(): void };
  /** Pi mounts a panel a moment after it is made. Keys that came in the same read would go to the editor, and be lost. */
  #unmounted?: Panel;

  constructor(host: TerminalHost) {
    this.#host = host;
    this.#guard = new TypingGuard({
      ui: host.ui,
      isInEditor: host.isInEditor,
      release: (byPerson) => this.#showNext(byPerson),
    });
    this.#stops = [
      host.store.subscribe((change) => this.#onChange(change)),
      host.ui.onTerminalInput((data) => {
        if (!this.#shown || !this.#unmounted || isKeyRelease(data)) return undefined;
        this.#unmounted.handleInput(data);
        return { consume: true };
      }),
    ];
  }

  get state(): TerminalState {
    const next = this.#shown ? this.#host.store.get(this.#shown.id) : this.#next();
    if (!next) return { at: "empty" };
    return { at: this.#shown ? "open" : this.#guard.isWaiting ? "held" : "away", next };
  }

  /** Whether the person has put the panel away while a call waits. */
  get hasPutAwayBlocker(): boolean {
    const { store } = this.#host;
    const isAway = (id: string): boolean => this.#away.includes(id) || !this.#guard.isWaiting;
    return !this.#shown && store.open().some(({ request }) => store.isAwaited(request.id) && isAway(request.id));
  }

  /** Opens a request, or the next one, for the person who asked for it. Resolves when its panel closes. */
  async open(id = this.#next()?.request.id): Promise<void> {
    const item = id === undefined ? undefined : this.#host.store.getOpen(id);
    if (item && this.#shown?.id !== id) await this.#show(item, true);
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    this.#guard.dispose();
    // Pi takes the panel down itself. Closing it now would overwrite the editor's text.
    this.#shown = undefined;
  }

  /** One that blocks comes first. Then, back from Esc, the one that was put away; otherwise a new one before that. */
  #next(isHandOver = this.#guard.isWaiting): RequestState | undefined {
    const { store } = this.#host;
    const open = store.open();
    if (isHandOver) return open.find(({ request }) => !this.#away.includes(request.id)) ?? open[0];
    const blocking = open.filter(({ request }) => store.isAwaited(request.id));
    return (blocking.length > 0 ? blocking : open).find(({ request }) => request.id === this.#away.at(-1)) ?? open[0];
  }

  #onChange(change: Change): void {
    const { store, tui } = this.#host;
    tui.requestRender();
    if (change.type === "edited") return;
    const isOpen = (id: string): boolean => store.getOpen(id) !== undefined;
    for (const id of this.#panels.keys()) if (!isOpen(id)) this.#panels.delete(id);
    // A call that now waits for a request brings it back, as a new one would come.
    const arrives = change.type === "asked" || (change.type === "waiting" && store.isAwaited(change.id));
    this.#away = this.#away.filter((id) => isOpen(id) && change.type !== "restored" && !(arrives && id === change.id));
    const ended = this.#shown && !isOpen(this.#shown.id) ? this.#shown : undefined;
    if (ended) this.#close();
    // Where it ended some other way, the person may be in mid-sentence, and the rest is no answer to the next one.
    if (ended && change.type === "settled" && store.get(ended.id)?.outcome?.via === "terminal") this.#showNext(false);
    else if (ended) this.#guard.onInterrupted({ wasSecret: ended.hasSecret });
    if (store.open().length === 0) this.#guard.reset();
    else if (!this.#shown && (ended || arrives || change.type === "restored"))
      this.#guard.wait({ fromNow: change.type === "restored" });
    this.#host.onState();
  }

  #showNext(byPerson: boolean): void {
    const next = this.#next(true);
    if (next) void this.#show(next, byPerson);
  }

  #close(): void {
    const shown = this.#shown;
    this.#shown = undefined;
    shown?.close();
  }

  #putAway(): void {
    const id = this.#shown?.id;
    if (id !== undefined) this.#away = [...this.#away.filter((other) => other !== id), id];
    this.#close();
    this.#host.onState();
  }

  #cycle(): void {
    const open = this.#host.store.open();
    const next = following(open, this.#shown?.id);
    if (next && open.length > 1) void this.#show(next, true);
  }

  #show(item: RequestState, byPerson: boolean): Promise<void> {
    const host = this.#host;
    const { id } = item.request;
    const isFirst = !this.#panels.has(id);
    this.#close();
    this.#guard.onShown();
    this.#away = this.#away.filter((other) => other !== id);
    let finish: (() => void) | undefined;
    const hasSecret = item.request.questions.some(({ secret }) => secret);
    this.#shown = { id, hasSecret, close: () => finish?.() };
    const closed = host.ui.custom<void>((tui, theme, bindings, done): Component => {
      const queue: Pick<PanelHost, "others" | "nextRequest" | "putAway"> = {
        others: () => host.store.open().length - 1,
        nextRequest: () => this.#cycle(),
        putAway: () => this.#putAway(),
      };
      const look = { theme, highlight: host.highlight };
      const panel = this.#panels.get(id) ?? new Panel({ ...host, ...queue, tui, look, bindings }, item);
      this.#panels.set(id, panel);
      panel.willShow({ isByPerson: byPerson, isAfterEnter: this.#guard.isAfterEnter });
      finish = done;
      this.#unmounted = panel;
      queueMicrotask(() => {
        this.#unmounted = undefined;
      });
      return panel;
    });
    if (isFirst) host.onFirstShown(item);
    host.onState();
    return closed;
  }
}

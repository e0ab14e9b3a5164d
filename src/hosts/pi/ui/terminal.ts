// Wires the terminal: the panel, the window, the dock, completions and the attention signals.

import { basename } from "node:path";
import { highlightCode } from "@earendil-works/pi-coding-agent";
import type { AutocompleteProvider, Component, TUI } from "@earendil-works/pi-tui";
import { brief } from "../../../core/text.ts";
import { keepSecret } from "../../../secrets/files.ts";
import { decisionsOf } from "../../../store/decisions.ts";
import { following } from "../../../store/requests.ts";
import { TerminalSurface } from "../../../ui/terminal/index.ts";
import { showDecisions } from "../commands/decisions.ts";
import { showInbox } from "../commands/inbox.ts";
import { borrowClipboard, isInEditor, reportBlocked, resultIdIn } from "../compat.ts";
import { Queue } from "../inbox/queue.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { Attention, herdrSignal, holdingUp } from "../status/attention.ts";
import { ring } from "../status/bell.ts";
import { type DockState, dockLines, noticeLines } from "../status/dock.ts";
import { LuneCell } from "../status/lune.ts";
import { titleSignal } from "../status/title.ts";
import { withAskedQuestions } from "./completions.ts";
import { LazyWindow } from "./window.ts";

const DOCK = "ask-anywhere";
const NOTICE = "ask-anywhere-notice";

function lines(render: (width: number) => string[]): Component {
  return { render, invalidate: () => {} };
}

export class TerminalUi implements SessionUi {
  readonly queue: Queue;
  readonly #runtime: Runtime;
  readonly #terminal: TerminalSurface;
  readonly #window: LazyWindow;
  readonly #attention: Attention;
  readonly #title: ReturnType<typeof titleSignal>;
  readonly #lune: LuneCell;
  readonly #shortcut: string;
  #tui!: TUI;
  #clipboard: ReturnType<typeof borrowClipboard>;
  #dock: DockState;
  #hasNotice = false;
  /** When the person last sent a message, which may have answered what was open then. */
  #lastMessageAt = "";
  /** Herdr drops what it hears before its own session start, which may come after ours. */
  #maySignal = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { pi, ctx, store, settings } = runtime;
    const { ui } = ctx;
    this.queue = new Queue(runtime);
    this.#shortcut = settings.values.shortcut;
    this.#dock = { open: 0, isShown: false, isBlocking: false, assumptions: 0, shortcut: this.#shortcut };
    const redraw = (): void => this.#tui.requestRender();
    this.#lune = new LuneCell({
      scope: ui,
      state: () => this.#dockState(),
      activate: () => this.#activate(),
      onPresence: redraw,
    });
    ui.setWidget(
      DOCK,
      (tui, theme) => {
        this.#tui = tui;
        return lines((width) => (this.#lune.isShown ? [] : dockLines(this.#dockState(), theme, width)));
      },
      { placement: "belowEditor" },
    );
    let completions: AutocompleteProvider | undefined;
    ui.addAutocompleteProvider((inner) => {
      completions = inner;
      return withAskedQuestions(inner, () => store.all());
    });
    this.#window = new LazyWindow(runtime, this.queue, redraw);
    this.#terminal = new TerminalSurface({
      store: this.queue,
      ui: runtime.dialogs.ui,
      tui: this.#tui,
      isInEditor: () => isInEditor(this.#tui),
      highlight: highlightCode,
      settings: () => ({ ...settings.values, shortcut: this.#shortcut }),
      keepSecret: (value) => keepSecret(runtime.paths.data, value),
      readClipboard: (insert) => this.#clipboard?.(insert),
      completions: () => completions,
      externalEditor: () => pi.getSettings().externalEditor,
      window: { status: (id) => this.#window.status(id), open: (id) => void this.#window.open(id) },
      onFirstShown: (item) => {
        this.#clipboard = borrowClipboard(this.#tui) ?? this.#clipboard;
        this.#window.offer(item);
      },
      onState: () => this.#update(),
    });
    store.subscribe(({ type }) => {
      if (type === "restored") setTimeout(() => this.#clearResult());
      if (type === "queued") this.#update();
    });
    this.queue.onElsewhere(() => {
      this.#lune.update();
      redraw();
    });
    pi.on("input", ({ source }) => {
      if (source !== "extension") this.#lastMessageAt = new Date().toISOString();
    });
    const project = brief(basename(ctx.cwd), 40);
    const title = ["π", pi.getSessionName(), basename(ctx.cwd)].filter(Boolean).join(" - ");
    this.#title = titleSignal(this.#tui.terminal, title);
    const signals = [
      herdrSignal(pi.events),
      (label: string) => reportBlocked(runtime.dialogs.ui, label),
      this.#title.signal,
    ];
    this.#attention = new Attention(signals, (label) => {
      if (settings.values.notify) ring((data) => this.#tui.terminal.write(data), project, label);
    });
  }

  open(id?: string): Promise<void> {
    return this.#terminal.open(id);
  }

  yieldsToMessage(): boolean {
    return this.#terminal.hasPutAwayBlocker;
  }

  refresh(): void {
    this.#maySignal = true;
    this.#update();
  }

  dispose(): void {
    this.#terminal.dispose();
    this.#window.dispose();
    this.#attention.update([]);
    this.#title.dispose();
    this.#lune.dispose();
  }

  /** Going back to a late answer in /tree puts its JSON in the editor. The reopened question takes its place. */
  #clearResult(): void {
    const { ctx, store, isOver } = this.#runtime;
    const id = isOver ? undefined : resultIdIn(ctx.ui.getEditorText());
    if (id && store.getOpen(id)) ctx.ui.setEditorText("");
  }

  #activate(): Promise<void> {
    if (this.#dock.open > 0) return this.open();
    return (this.#dock.assumptions === 0 && this.queue.elsewhere > 0 ? showInbox : showDecisions)(this.#runtime, this);
  }

  /** What waits elsewhere is counted only when it is drawn, since many changes can come between two frames. */
  #dockState(): DockState {
    return { ...this.#dock, elsewhere: this.queue.elsewhere };
  }

  #update(): void {
    const { asker, store, ctx, isRunning, isOver } = this.#runtime;
    if (isOver) return;
    const { state } = this.#terminal;
    const open = this.queue.ours();
    const current = state.at === "empty" ? undefined : state.next;
    const hasAssumed = store.all().some(({ outcome, reviewed }) => outcome?.status === "assumed" && !reviewed);
    this.#dock = {
      open: open.length,
      next: state.at === "open" ? following(open, current?.request.id) : current,
      isShown: state.at === "open" && open.some(({ request }) => request.id === current?.request.id),
      isBlocking: open.some(({ request }) => this.queue.isAwaited(request.id)),
      mayBeAnswered: open.some(
        ({ request, source }) => !source && request.askedAt < this.#lastMessageAt && !store.isAwaited(request.id),
      ),
      queued: asker.outbox.list("held").filter(({ outcome }) => outcome?.status !== "cancelled").length,
      assumptions: hasAssumed ? decisionsOf(store.all()).filter((decision) => decision.state === "assumed").length : 0,
      shortcut: this.#shortcut,
    };
    if (this.#hasNotice !== (state.at === "held")) {
      this.#hasNotice = state.at === "held";
      const { ui } = ctx;
      const notice = (): Component =>
        lines((width) => noticeLines(this.#dock, ui.theme, width, ui.getEditorText() !== ""));
      ui.setWidget(NOTICE, this.#hasNotice ? notice : undefined);
    }
    this.#lune.update();
    if (this.#maySignal) this.#attention.update(holdingUp(open, this.queue, isRunning));
    this.#tui.requestRender();
  }
}

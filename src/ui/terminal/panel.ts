// The pi-tui component for one request: keys become actions, the reducer decides, and this carries it out.
import type { KeybindingsManager, Theme } from "@earendil-works/pi-coding-agent";
import {
  type AutocompleteProvider,
  type Component,
  CURSOR_MARKER,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
} from "@earendil-works/pi-tui";
import { errorText } from "../../core/text.ts";
import type { Intent } from "../../core/types.ts";
import type { Item, Requests } from "../../store/requests.ts";
import { drawPanel } from "./draw/frame.ts";
import type { Pane } from "./draw/pane.ts";
import { type Frame, Memory } from "./draw/scene.ts";
import { editExternally } from "./external-editor.ts";
import { Field } from "./field.ts";
import { endsRequest, readKey } from "./keys.ts";
import { reduce } from "./reduce.ts";
import { after, goTo, resting, type Step } from "./step.ts";
import { type Action, type Effect, filterOf, focusOf, type State, type View } from "./view.ts";

export interface PanelHost {
  store: Requests;
  tui: TUI;
  theme: Theme;
  bindings: KeybindingsManager;
  shortcut: string;
  completions(): AutocompleteProvider | undefined;
  externalEditor(): string | undefined;
  windowStatus(id: string): { address: string; note?: string } | undefined;
  openWindow(id: string): void;
  putAway(): void;
  nextRequest(): void;
}

/** Lines that Pi needs for its footer and the line above the editor. */
const PI_LINES = 3;
const GUARD_MS = 300;
/** Longer than the pause between a held key's repeats. */
const REPEAT_MS = 100;

export class Panel implements Component {
  focused = true;
  readonly #host: PanelHost;
  readonly #id: string;
  readonly #memory = new Memory();
  readonly #fields = new Map<string, Field>();
  #item: Item;
  #view: View = { mode: "rows" };
  /** The draft as this panel last left it. Any other means that another surface has edited. */
  #seen?: Item["draft"];
  #frame: Frame = { lines: [], panes: [] };
  #width = 0;
  #section = 0;
  #guardedUntil = 0;

  constructor(host: PanelHost, item: Item) {
    this.#host = host;
    this.#item = item;
    this.#id = item.request.id;
  }

  /** Page Up and Page Down stay with the transcript, except while the panel covers it. */
  get capturesViewportInput(): boolean {
    return this.#view.mode === "reading";
  }

  /** For a panel that opened by itself, under fingers that were going for something else. */
  guardKeys(): void {
    this.#guardedUntil = Date.now() + GUARD_MS;
  }

  handleInput(data: string): void {
    const { bindings } = this.#host;
    if (Date.now() < this.#guardedUntil && endsRequest(bindings, data)) {
      this.#guardedUntil = Math.max(this.#guardedUntil, Date.now() + REPEAT_MS);
      return;
    }
    const state = this.#state();
    const focus = focusOf(state);
    const isSearching =
      focus !== undefined && filterOf(focus, state.view.mode) !== "" && !focus.answer.text.includes("\n");
    const hasTabs = state.form.questions.length > 1;
    this.#dispatch(
      readKey(data, { bindings, shortcut: this.#host.shortcut, field: this.#field(), isSearching, hasTabs }),
    );
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    const zone = this.#frame.lines[event.y]?.zones?.find(({ from, to }) => event.x >= from && event.x < to);
    if (!zone) return undefined;
    if (event.type === "wheel") {
      const by = event.wheelDelta ?? 0;
      if (zone.pane?.overflows) zone.pane.scroll(by);
      else if (zone.click?.type === "click" && by !== 0) this.#dispatch({ type: "move", by: Math.sign(by) });
      else return undefined;
    } else if (event.type !== "click" || event.button !== "left") return undefined;
    else if (zone.fieldLine !== undefined) {
      this.#field()?.handleMouse({
        ...event,
        x: event.x - zone.from,
        y: zone.fieldLine + 1,
        width: zone.to - zone.from,
      });
    } else if (zone.click) this.#dispatch(zone.click);
    else return undefined;
    return { handled: true };
  }

  render(width: number): string[] {
    const { tui, theme, bindings, store } = this.#host;
    const { rows } = tui.terminal;
    if (this.#width !== width) this.#memory.forgetLayouts();
    this.#width = width;
    const state = this.#state();
    const most = Math.max(1, rows - PI_LINES);
    const height =
      state.view.mode === "reading"
        ? Math.max(Math.min(most, 5), most - 2)
        : Math.min(most, Math.max(10, Math.ceil((rows * 2) / 3)));
    this.#frame = drawPanel(
      {
        ...state,
        theme,
        bindings,
        height,
        width: width >= 20 ? width - 2 : width,
        memory: this.#memory,
        field: this.#field(),
        section: this.#section,
        queue: { others: store.open().length - 1, shortcut: this.#host.shortcut },
        window: this.#host.windowStatus(this.#id),
      },
      width,
    );
    return this.#frame.lines.map(({ text }) => (this.focused ? text : text.replace(CURSOR_MARKER, "")));
  }

  invalidate(): void {
    this.#memory.forgetLayouts();
  }

  #state(): State {
    this.#item = this.#host.store.get(this.#id) ?? this.#item;
    const { request: form, draft } = this.#item;
    const moved = draft.tab !== this.#seen?.tab;
    if (draft !== this.#seen && (moved || this.#view.mode === "rows" || this.#view.mode === "text")) {
      this.#view = resting({ form, draft, view: this.#view });
    }
    this.#seen = draft;
    return { form, draft, view: this.#view };
  }

  /** The field that has the cursor, showing the draft's text. */
  #field(): Field | undefined {
    const state = this.#state();
    const { mode } = state.view;
    if (mode === "rows" || mode === "reading") return undefined;
    const focus = focusOf(state);
    const key = mode === "askBack" ? mode : `${mode} ${focus?.q}`;
    const field = this.#fields.get(key) ?? this.#addField(key);
    field.show(mode === "askBack" ? state.draft.askBack : (focus?.answer[mode] ?? state.draft.note));
    return field;
  }

  #addField(key: string): Field {
    const field = new Field(this.#host.tui, this.#host.completions());
    // A completion can land after the key that asked for it.
    field.onChange = (): void => queueMicrotask(() => this.#takeText(field));
    this.#fields.set(key, field);
    return field;
  }

  #takeText(field: Field): void {
    const text = field === this.#field() ? field.take() : undefined;
    if (text !== undefined) this.#dispatch({ type: "typed", text });
  }

  #dispatch(action: Action): void {
    this.#apply(reduce(this.#state(), action));
  }

  #apply({ view, edits = [], effect }: Step): void {
    const { store, tui } = this.#host;
    if (view.mode !== "reading") this.#section = 0;
    if (edits.length > 0) store.edit(this.#id, after(this.#state(), edits));
    this.#seen = store.get(this.#id)?.draft;
    this.#view = view;
    if (effect) this.#perform(effect);
    tui.requestRender();
  }

  #perform(effect: Effect): void {
    const effects: { [Type in Effect["type"]]: (effect: Effect & { type: Type }) => void } = {
      feed: ({ keys }) => this.#feed(keys),
      submit: ({ intent }) => this.#submit(intent),
      scroll: ({ by }) => this.#scrolled?.scroll(by),
      page: ({ by }) =>
        this.capturesViewportInput && this.#scrolled?.scroll(by * Math.max(1, this.#scrolled.shown - 1)),
      section: ({ by }) => {
        this.#section += by;
      },
      externalEditor: () => this.#editExternally(),
      window: () => this.#host.openWindow(this.#id),
      putAway: () => this.#host.putAway(),
      nextRequest: () => this.#host.nextRequest(),
    };
    effects[effect.type](effect as never);
  }

  get #scrolled(): Pane | undefined {
    return this.#frame.panes.find(({ overflows }) => overflows);
  }

  #feed(keys: string[]): void {
    const field = this.#field();
    for (const key of keys) field?.handleInput(key);
    if (field) this.#takeText(field);
  }

  async #submit(intent: Intent): Promise<void> {
    const verdict = await this.#host.store.submit(this.#id, { intent, via: "terminal" });
    if (verdict.state !== "refused") return;
    const step = verdict.q === undefined ? { view: this.#view } : goTo(this.#state(), verdict.q);
    this.#apply({ ...step, view: { ...step.view, message: verdict.message } });
  }

  async #editExternally(): Promise<void> {
    const { tui } = this.#host;
    try {
      const text = await editExternally(tui, this.#host.externalEditor(), this.#field()?.getExpandedText() ?? "");
      this.#dispatch({ type: "typed", text });
    } catch (error) {
      this.#apply({
        view: { ...this.#view, message: `The external editor failed, and your text is unchanged: ${errorText(error)}` },
      });
    }
  }
}

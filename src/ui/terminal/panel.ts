// The pi-tui component for one request. It turns keys and clicks into actions, and draws.
import {
  type AutocompleteProvider,
  type Component,
  CURSOR_MARKER,
  type TUI,
  type TuiMouseEvent,
  type TuiMouseEventResult,
} from "@earendil-works/pi-tui";
import { Answering } from "../../core/answering.ts";
import { OWN_ROW } from "../../core/rows.ts";
import type { Settings } from "../../core/settings.ts";
import { errorText } from "../../core/text.ts";
import type { Submitted } from "../../core/types.ts";
import { WORDS } from "../../core/words.ts";
import type { RequestState, Requests } from "../../store/requests.ts";
import { commandTest } from "./commands.ts";
import { drawPanel } from "./draw/frame.ts";
import { type Frame, Memory } from "./draw/scene.ts";
import { editExternally } from "./external-editor.ts";
import { asPaste, FieldEditor } from "./field.ts";
import { endsRequest, type KeyMeaning, type PanelCommand, readKey } from "./keys.ts";
import type { Bindings, Look } from "./look.ts";
import { type OpenedBy, Opening } from "./opening.ts";
import { CANCEL_KEY, type OwnKeys, ownKeys } from "./own-keys.ts";
import { Reader } from "./reader/index.ts";
import { Typing } from "./typing.ts";

export interface PanelHost {
  store: Requests;
  tui: TUI;
  look: Look;
  bindings: Bindings;
  settings(): Settings;
  completions?(): AutocompleteProvider | undefined;
  externalEditor?(): string | undefined;
  /** Reads the clipboard, and gives its text or the path of its picture to `insert`. */
  readClipboard?(insert: (text: string) => void): void;
  /** Writes a secret's value to its file, and resolves to the path. */
  keepSecret(value: string): Promise<string>;
  /** Absent where there can be no window. */
  window?: { status(id: string): { address: string; note?: string } | undefined; open(id: string): void };
  /** The panel shows a refusal itself while the request is open. By then it may have closed. */
  onSubmitted?(item: RequestState, submitted: Submitted): void;
  /** How many other requests the next-request key goes through. */
  others(): number;
  nextRequest(): void;
  putAway(): void;
}

/** Lines that Pi needs for its footer and the line above the editor. */
const PI_LINES = 3;

export class Panel implements Component {
  focused = true;
  readonly #host: PanelHost;
  readonly #id: string;
  readonly #answering: Answering;
  readonly #typing: Typing;
  readonly #reader: Reader;
  readonly #memory = new Memory();
  #item: RequestState;
  #opening?: Opening;
  #frame: Frame = { lines: [], panes: [] };
  #width = 0;
  #isReading = false;
  #isRevealed = false;

  constructor(host: PanelHost, item: RequestState) {
    const { store, tui, look, bindings } = host;
    const { id } = item.request;
    [this.#host, this.#item, this.#id] = [host, item, id];
    this.#answering = new Answering({
      form: item.request,
      draft: () => this.#current.draft,
      edit: (draft) => store.edit(id, draft),
      submit: async (intent) => {
        const submitted = await store.submit(id, { intent, via: "terminal" });
        host.onSubmitted?.(item, submitted);
        // The review has no room for the context, so there the reader shows how its file has changed.
        if (submitted.state === "refused" && submitted.changedFile?.text && !this.#answering.focus) this.#read();
        return submitted;
      },
      keepSecret: (value) => host.keepSecret(value),
      isCommand: commandTest(host.completions?.()),
      changed: () => tui.requestRender(),
    });
    const newField = (hasCompletions = true): FieldEditor =>
      new FieldEditor(tui, look.theme, hasCompletions ? host.completions?.() : undefined);
    this.#typing = new Typing(this.#answering, bindings, newField);
    this.#reader = new Reader({
      look,
      bindings,
      keys: () => this.#keys,
      state: () => this.#answering,
      dispatch: (action) => this.#answering.act(action),
      newField,
      editExternally: (text) => editExternally(tui, host.externalEditor?.(), text),
      window: host.window && { isOpen: () => host.window?.status(id) !== undefined, open: () => host.window?.open(id) },
      close: () => {
        this.#isReading = false;
      },
      requestRender: () => tui.requestRender(),
    });
  }

  /** Page Up and Page Down stay with the transcript, except while the reader covers it. */
  get capturesViewportInput(): boolean {
    // A comment that is being typed opens the reader, which stays open when it is saved.
    this.#isReading ||= this.#answering.field === "comment";
    return this.#isReading;
  }

  /** The panel is about to come on screen, because the person asked for it or by itself. */
  willShow(by: OpenedBy): void {
    this.#opening = new Opening(by);
    this.#isRevealed = false;
    this.invalidate();
  }

  handleInput(data: string): void {
    if (this.#opening) this.#opening.pass(endsRequest(this.#host.bindings, data), () => this.#handleKey(data));
    else this.#handleKey(data);
  }

  #handleKey(data: string): void {
    const { bindings, tui } = this.#host;
    if (this.#answering.pending) return;
    if (this.capturesViewportInput) this.#reader.handleInput(data);
    else {
      const field = this.#typing.field();
      const isTyping = this.#answering.field !== "rows";
      const { focus } = this.#answering;
      const hasMatchesToTick =
        this.#answering.field === "search" && Boolean(focus?.question.multiple && focus.row >= 0);
      const hasTabs = this.#item.request.questions.length > 1;
      this.#run(readKey(data, { bindings, keys: this.#keys, field, isTyping, hasMatchesToTick, hasTabs }), data);
    }
    tui.requestRender();
  }

  handleMouse(event: TuiMouseEvent): TuiMouseEventResult | undefined {
    if (this.capturesViewportInput) return this.#reader.handleMouse(event);
    const zone = this.#frame.lines[event.y]?.zones?.find(({ from, to }) => event.x >= from && event.x < to);
    if (!zone || this.#opening?.admits(false) === false) return undefined;
    if (event.type === "wheel") {
      const by = event.wheelDelta ?? 0;
      if (zone.pane?.overflows) zone.pane.scroll(by);
      else if (zone.click?.type === "choose" && by !== 0) this.#answering.act({ type: "move", by: by < 0 ? -1 : 1 });
      else return undefined;
    } else if (event.type !== "click" || event.button !== "left") return undefined;
    else if (zone.fieldLine !== undefined) {
      const place = { x: event.x - zone.from, y: zone.fieldLine + 1, width: zone.to - zone.from };
      this.#typing.field()?.handleMouse({ ...event, ...place });
    } else if (zone.click) this.#answering.act(zone.click);
    else return undefined;
    return { handled: true };
  }

  render(width: number): string[] {
    this.#opening?.onFrame();
    const most = Math.max(1, this.#host.tui.terminal.rows - PI_LINES);
    const lines = this.capturesViewportInput
      ? this.#reader.render(width, Math.max(Math.min(most, 5), most - 2))
      : this.#draw(width, most);
    return this.focused ? lines : lines.map((line) => line.replace(CURSOR_MARKER, ""));
  }

  invalidate(): void {
    this.#memory.forgetLayouts();
    this.#reader.invalidate();
  }

  /** The request as it is now, or as it was last seen. */
  get #current(): RequestState {
    this.#item = this.#host.store.get(this.#id) ?? this.#item;
    return this.#item;
  }

  get #keys(): OwnKeys {
    // Settings and keybindings change only while the panel is away, and showing it again forgets this.
    return this.#memory.layout("keys", () => ownKeys(this.#host.settings(), this.#host.bindings));
  }

  #draw(width: number, most: number): string[] {
    const { tui, look, bindings, window } = this.#host;
    const answering = this.#answering;
    const { form, draft, focus, field, receipt, notice, changedFile } = answering;
    if (this.#width !== width) this.#memory.forgetLayouts();
    this.#width = width;
    if (this.#memory.layout("changed file", () => changedFile) !== changedFile) this.invalidate();
    this.#frame = drawPanel(
      {
        form,
        draft,
        focus,
        field,
        receipt,
        // Only Enter sends a lone question, and it picks the focused row on its way.
        sends: (form.questions.length === 1 && answering.receiptAfter({ type: "enter" })) || receipt,
        message: answering.pending ? undefined : notice?.message,
        changedFile,
        editor: this.#typing.field(),
        secret: { value: focus ? answering.secret(focus.q) : "", isRevealed: this.#isRevealed },
        source: this.#item.source,
        window: window?.status(this.#id),
        canOpenWindow: window !== undefined,
        others: this.#host.others(),
        look,
        theme: look.theme,
        bindings,
        keys: this.#keys,
        memory: this.#memory,
        width: width >= 20 ? width - 2 : width,
      },
      { outer: width, usual: Math.min(most, Math.max(10, Math.ceil((tui.terminal.rows * 2) / 3))), most },
    );
    return this.#frame.lines.map(({ text }) => text);
  }

  #run(command: KeyMeaning, data: string): void {
    const answering = this.#answering;
    const commands: { [Type in PanelCommand["type"]]: (command: PanelCommand & { type: Type }) => void } = {
      scroll: ({ by }) => this.#frame.panes.find(({ overflows }) => overflows)?.scroll(by),
      editorKey: ({ isLineEnd }) => this.#editorKey(data, isLineEnd),
      externalEditor: () => this.#editExternally(),
      clipboard: () => this.#host.readClipboard?.((text) => this.handleInput(asPaste(text))),
      next: () => this.#host.nextRequest(),
      reader: () => this.#read(),
      note: () => this.#toggle(answering.focus ? "note" : "requestNote"),
      askBack: () => this.#toggle("askBack"),
      window: () => this.#host.window?.open(this.#id),
      reveal: () => {
        this.#isRevealed = this.#typing.secret !== undefined && !this.#isRevealed;
      },
    };
    const isOwn = (each: KeyMeaning): each is PanelCommand => each.type in commands;
    if (isOwn(command)) {
      commands[command.type](command as never);
      return;
    }
    // A review that does not fit has nothing to move between, and much to scroll.
    if (command.type === "move" && !answering.focus && answering.field === "rows" && this.#frame.panes[0]?.overflows) {
      commands.scroll({ type: "scroll", by: command.by });
      return;
    }
    const effect = answering.act(command);
    if (effect?.type === "passOn") this.#typing.feed(data);
    else if (effect?.type === "later") this.#host.putAway();
    else if (effect?.type === "confirmCancel")
      answering.tell(`Press ${CANCEL_KEY} again to cancel. ${WORDS.cancelSends}`);
    else if (command.type === "char" || command.type === "paste") this.#typing.field({ data, text: command.text });
  }

  #read(): void {
    this.#isReading = true;
    this.#reader.open();
  }

  #toggle(field: "note" | "requestNote" | "askBack"): void {
    this.#answering.act(this.#answering.field === field ? { type: "escape" } : { type: "open", field });
  }

  #editorKey(data: string, isLineEnd: boolean): void {
    const answering = this.#answering;
    const { focus, field } = answering;
    if (focus?.row === OWN_ROW && (field === "rows" || field === "text")) {
      if (isLineEnd && !focus.answer.text) answering.act({ type: "editGuess" });
      else if (field === "rows" && focus.answer.text) answering.act({ type: "open", field: "text" });
    }
    this.#typing.feed(data);
  }

  async #editExternally(): Promise<void> {
    const answering = this.#answering;
    if (answering.field === "rows" || answering.field === "search")
      answering.act({ type: "open", field: answering.focus ? "text" : "requestNote" });
    const { field, draft } = answering;
    const editor = this.#typing.field();
    if (!editor || field === "rows") return;
    try {
      await answering.asShown(async () => {
        const text = await editExternally(this.#host.tui, this.#host.externalEditor?.(), editor.text);
        answering.act({ type: "input", q: draft.tab, field, text });
      });
    } catch (error) {
      answering.tell(errorText(error));
    }
  }
}

import { type Component, Container, Text, type TUI } from "@earendil-works/pi-tui";
import { queuedText } from "../../../core/endings.ts";
import type { Settings } from "../../../core/settings.ts";
import { clean } from "../../../core/text.ts";
import type { Outcome, Submitted } from "../../../core/types.ts";
import { WORDS } from "../../../core/words.ts";
import { inListOrder, rowOf } from "../../../inbox/rows.ts";
import { endingText, sentText, summaryOf, unsentLines } from "../../../inbox/words.ts";
import { JoinedInbox } from "../../../links/joined.ts";
import { type Change, following, followUpOf, type RequestState } from "../../../store/requests.ts";
import type { Bindings, Color } from "../../../ui/terminal/look.ts";
import type { Panel } from "../../../ui/terminal/panel.ts";
import { Picker } from "../../../ui/terminal/picker.ts";
import { LOOK } from "./look.ts";
import { commandPanel } from "./panel.ts";

interface ScreenHost {
  tui: TUI;
  data: string;
  settings: Settings;
  bindings: Bindings;
  quit(): void;
}

/** How often the list's ages move on, and killed askers are looked for. */
const REFRESH_MS = 5000;
/** After a panel was closed from elsewhere, keys are dropped until the person pauses this long. */
const PAUSE_MS = 1000;

export class InboxScreen {
  readonly #host: ScreenHost;
  readonly #inbox: JoinedInbox;
  readonly #log = new Container();
  readonly #stage = new Container();
  /** Panels outlive being put away, and so does a half-typed secret. */
  readonly #panels = new Map<string, Panel>();
  /** The request that has the panel. Without one, the list shows. */
  #shown?: string;
  #list?: Picker<string>;
  #lastSent?: string;
  #deafUntil = 0;
  #downLinks: string[] = [];

  constructor(host: ScreenHost) {
    this.#host = host;
    this.#inbox = new JoinedInbox({
      data: host.data,
      settings: { values: host.settings },
      warn: (message) => this.#say("warning", message),
    });
  }

  open(): void {
    const { tui } = this.#host;
    tui.addChild(this.#log);
    tui.addChild(this.#stage);
    // The rest of a sentence, or of a secret, is not meant for the list's search.
    tui.addInputListener(() => {
      if (Date.now() >= this.#deafUntil) return undefined;
      this.#deafUntil = Date.now() + PAUSE_MS;
      return { consume: true };
    });
    this.#inbox.subscribe((change) => this.#onChange(change));
    this.#inbox.watch();
    this.#showList();
  }

  /** Saves the drafts, and leaves only the log on the screen. */
  close(): void {
    this.#inbox.close();
    this.#stage.clear();
  }

  #onChange(change: Change): void {
    const { tui, settings } = this.#host;
    if (change.type === "asked" && settings.notify) tui.terminal.write("\x07");
    if (change.type === "asked") this.#showFollowUp();
    if (change.type === "restored") this.#sayDownLinks();
    // An answer from here has been reported by then, so what is left has ended elsewhere.
    if (change.type === "settled" || change.type === "restored") setImmediate(() => this.#closeEnded());
    tui.requestRender();
  }

  #sayDownLinks(): void {
    const [before, now] = [this.#downLinks, this.#inbox.downLinks()];
    // Once for each outage: the cause after the colon differs from try to try.
    const headOf = (text: string): string => text.slice(0, text.indexOf(":"));
    this.#downLinks = now.map(headOf);
    for (const text of now) if (!before.includes(headOf(text))) this.#say("warning", text);
    if (now.length === 0 && before.length > 0) this.#say("success", "No link is down any more.");
  }

  #mount(component: Component, id?: string): void {
    const { tui } = this.#host;
    this.#list?.dispose?.();
    this.#list = component instanceof Picker ? component : undefined;
    this.#shown = id;
    this.#stage.clear();
    this.#stage.addChild(component);
    tui.setFocus(component);
    tui.requestRender();
  }

  #showList(): void {
    const { tui, bindings, quit } = this.#host;
    const inbox = this.#inbox;
    inbox.refresh();
    const list = {
      title: "Inbox",
      empty: "Nothing is waiting. New questions show here.",
      values: () => inListOrder(inbox.unfinished(), (id) => inbox.isAwaited(id)),
      row: (id: string) => rowOf(inbox.get(id) as RequestState, inbox.isAwaited(id), inbox.labelOf(id)),
      subscribe(onChange: () => void) {
        const stop = inbox.subscribe(({ type }) => type !== "edited" && onChange());
        const timer = setInterval(() => {
          inbox.refresh();
          onChange();
        }, REFRESH_MS);
        return () => {
          stop();
          clearInterval(timer);
        };
      },
    };
    this.#mount(new Picker(list, tui, LOOK.theme, bindings, (id) => (id === undefined ? quit() : this.#show(id))));
  }

  #show(id: string): void {
    this.#lastSent = undefined;
    const item = this.#inbox.get(id) as RequestState;
    if (item.outcome) {
      this.#sayEnding(item);
      if (item.queued) this.#offerTakeBack(id);
      return;
    }
    const panel = this.#panels.get(id) ?? this.#newPanel(item);
    this.#panels.set(id, panel);
    // Enter opens a request and Enter sends it, so a key that is held down must not run through the whole inbox.
    panel.willShow({ isByPerson: false, isAfterEnter: true });
    this.#mount(panel, id);
  }

  #offerTakeBack(id: string): void {
    const { tui, bindings } = this.#host;
    const list = {
      title: "This answer is queued",
      values: () => [WORDS.keepQueued, WORDS.takeBack],
      row: (label: string) => ({ label }),
    };
    const onChoice = async (choice: string | undefined): Promise<void> => {
      const refusal = choice === WORDS.takeBack ? await this.#inbox.takeBack(id) : undefined;
      if (refusal) this.#say("warning", refusal);
      if (this.#inbox.getOpen(id)) this.#show(id);
      else this.#showList();
    };
    this.#mount(new Picker(list, tui, LOOK.theme, bindings, onChoice));
  }

  #newPanel(item: RequestState): Panel {
    const { tui, bindings, settings, data } = this.#host;
    const store = this.#inbox;
    const { id } = item.request;
    return commandPanel(
      {
        store,
        tui,
        bindings,
        data,
        settings,
        onSubmitted: (_item, submitted) => this.#onSubmitted(id, submitted),
        others: () => store.open().length - 1,
        nextRequest: () => this.#show(following(store.open(), id)?.request.id ?? id),
        putAway: () => this.#showList(),
      },
      item,
    );
  }

  #onSubmitted(id: string, submitted: Submitted): void {
    const item = this.#inbox.get(id);
    if (!item || submitted.state === "refused") return;
    const asker = this.#inbox.labelOf(id);
    if (submitted.state === "sent") this.#say("success", sentText(item, asker));
    else this.#say("warning", `Queued for ${asker}: ${summaryOf(item.request)}`, queuedText(submitted));
    this.#drop(id);
    this.#lastSent = id;
    this.#showFollowUp();
  }

  /** After an Ask back, the model's reply opens by itself, unless the person has opened something else. */
  #showFollowUp(): void {
    const next = this.#lastSent && followUpOf(this.#inbox, this.#lastSent);
    if (next) this.#show(next.request.id);
  }

  #closeEnded(): void {
    for (const id of this.#panels.keys()) {
      if (this.#inbox.getOpen(id)) continue;
      const item = this.#inbox.get(id);
      if (item) this.#sayEnding(item);
      if (id === this.#shown) this.#deafUntil = Date.now() + PAUSE_MS;
      this.#drop(id);
    }
  }

  #drop(id: string): void {
    this.#panels.delete(id);
    if (id === this.#shown) this.#showList();
  }

  #sayEnding({ request, draft, outcome, queued, source }: RequestState): void {
    this.#say(
      "warning",
      `${this.#inbox.labelOf(request.id)}: ${summaryOf(request)}`,
      endingText(request, draft, outcome as Outcome),
      ...(queued && (queued.until || !source?.running) ? [`That is queued. ${queuedText(queued)}`] : []),
      ...unsentLines({ request, draft, outcome }),
    );
  }

  #say(color: Color, heading: string, ...details: string[]): void {
    this.#log.addChild(new Text(LOOK.theme.fg(color, clean(heading)), 1, 0));
    for (const detail of details) this.#log.addChild(new Text(clean(detail), 3, 0));
    this.#host.tui.requestRender();
  }
}

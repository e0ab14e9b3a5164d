// The waits of one of a client's sessions, in the inbox. The client's events and the inbox's answers are handled in turn.
import { withReason } from "../../../asking/reason.ts";
import { openStop, type Stop } from "../../../asking/stop.ts";
import type { Settings } from "../../../core/settings.ts";
import { messageOf } from "../../../core/stops/answers.ts";
import { listsTurn, noticeForm, replyForm, type TurnFacts } from "../../../core/stops/forms.ts";
import { errorText } from "../../../core/text.ts";
import type { Draft, Form, Outcome } from "../../../core/types.ts";
import { type RequestState, resultFor } from "../../../store/requests.ts";
import { attachPictures } from "../pictures.ts";

/** What a relay gets from the command that runs it. */
export interface RelayHost {
  /** Our folder in the agent directory. */
  data: string;
  /** A relay outlives changes to the settings, so it reads them for each wait. */
  loadSettings(): { readonly values: Settings };
  /** Permission prompts can be answered in the inbox. */
  takesApprovals: boolean;
  /** Resolves when the relay is told to end. */
  ended: Promise<unknown>;
  warn(message: string): void;
}

export interface Wait {
  form: Form;
  /** Passes on the inbox's outcome. Resolves to whether it came first, and rejects if the client does not show that. */
  send?(item: RequestState): Promise<boolean>;
  /** What the client tells of the answer in its own dialog, as a draft. Undefined if that cannot be read. */
  draftOf?(told: unknown): Draft | undefined;
}

/** A message of the person's. Pictures are `data:` addresses. */
export interface UserMessage {
  text: string;
  pictures: { url: string; mimeType: string }[];
}

/** What is known of the session. The relay keeps it up to date. */
export interface About {
  cwd: string;
  name?: string;
  /** What the model has said since the person last prompted or answered it. */
  messages: string[];
  prompt?: string;
  /** When the person sent `prompt`, as an ISO time. */
  promptedAt?: string;
}

/** Of a turn that has ended by itself, and to which the person can reply. */
interface TurnEnding extends Pick<TurnFacts, "hasAsked"> {
  /** Its last message. */
  said: string;
  /** As in a `Wait`. */
  send(message: UserMessage): Promise<boolean>;
}

/** The key of the wait with which a turn has ended. */
export const TURN = "turn";

export class Chat {
  about: About;
  /** The client's name for people. */
  readonly title: string;
  readonly takesApprovals: boolean;
  readonly #host: RelayHost;
  readonly #agent: string;
  readonly #id: string;
  readonly #shown = new Map<string, { wait: Wait; stop: Stop }>();
  #queue: Promise<unknown> = Promise.resolve();
  /** The person asked back from the inbox, and waits there for whatever the model says. */
  #isAskedBack = false;

  constructor(host: RelayHost, client: { agent: string; title: string }, id: string, cwd: string) {
    this.#host = host;
    this.#agent = client.agent;
    this.title = client.title;
    this.takesApprovals = host.takesApprovals;
    this.#id = id;
    this.about = { cwd, messages: [] };
  }

  /** Runs the task after those before it. Its failure is only a warning. */
  inTurn(task: () => unknown): void {
    this.#queue = this.#queue.then(task).catch((error) => this.#host.warn(errorText(error)));
  }

  /** Puts the wait in the inbox, in the place of any with this key. */
  async show(key: string, wait: Wait): Promise<void> {
    const { data, warn, loadSettings } = this.#host;
    const { cwd, name, messages, prompt, promptedAt } = this.about;
    const settings = loadSettings();
    this.end(key, "withdrawn");
    if (wait.form.kind === "notice" && settings.values.stops === "off") return;
    const reply = this.#isAskedBack && !wait.form.kind ? messages.join("\n\n") : undefined;
    if (!wait.form.kind) this.#isAskedBack = false;
    const form = withReason(wait.form, { data, cwd, said: messages.at(-1), prompt, reply });
    const who = { agent: this.#agent, chat: this.#id, cwd, name };
    const stop = openStop(form, { data, settings, warn, who, promptedAt, awaitsReceipt: true });
    this.#shown.set(key, { wait, stop });
    void stop.answered.then((item) => item && this.inTurn(() => this.#pass(key, stop, item)));
  }

  /** A wait that only the client can answer. */
  notice(what: string, more: { context?: string; command?: string } = {}): Wait {
    return { form: noticeForm({ what, where: this.title, ...more }) };
  }

  /** Call this at the end of every turn. One that has an `ending` is shown, if `listsTurn` says so. */
  async endTurn(ending?: TurnEnding): Promise<void> {
    const isAskedBack = this.#isAskedBack;
    this.#isAskedBack = false;
    if (!ending?.said.trim()) return;
    const { said, send, hasAsked } = ending;
    if (!listsTurn(this.#host.loadSettings().values.stops, said, { isAskedBack, hasAsked })) return;
    await this.show(TURN, {
      form: replyForm(said),
      send: async (item) => item.outcome?.status === "cancelled" || send(await this.#messageFor(item)),
    });
  }

  /** The wait has ended in the client, which may have `told` the answer. */
  end(key: string, status: Outcome["status"], told?: unknown): void {
    const { wait, stop } = this.#shown.get(key) ?? {};
    this.#shown.delete(key);
    void stop?.endInClient(status, told === undefined ? undefined : wait?.draftOf?.(told));
  }

  /** Withdraws every wait. Resolves when the last notification is out. */
  async withdraw(): Promise<void> {
    const stops = [...this.#shown.values()].map(({ stop }) => stop);
    this.#shown.clear();
    await Promise.all(stops.map((stop) => stop.endInClient("withdrawn")));
  }

  async #messageFor(item: RequestState): Promise<UserMessage> {
    const { result, pictures } = await attachPictures(resultFor(item), { cwd: this.about.cwd, tell: this.#host.warn });
    return {
      text: messageOf(result),
      pictures: pictures.map(({ data, mimeType }) => ({ url: `data:${mimeType};base64,${data}`, mimeType })),
    };
  }

  async #pass(key: string, stop: Stop, item: RequestState): Promise<void> {
    const shown = this.#shown.get(key);
    if (shown?.stop !== stop) return;
    try {
      if (!((await shown.wait.send?.(item)) ?? true)) {
        // The client's word of what won is in the queue by now, and so comes before this.
        return this.inTurn(() => this.#shown.get(key) === shown && this.end(key, "withdrawn"));
      }
    } catch (error) {
      const context = `It may not have arrived, because of this: ${errorText(error)}\n\n${messageOf(resultFor(item))}`;
      return this.show(key, this.notice(`${this.title} did not confirm your answer`, { context }));
    }
    this.#isAskedBack ||= item.outcome?.status === "clarify";
    this.#shown.delete(key);
    void stop.close();
  }
}

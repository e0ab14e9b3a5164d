// Tells the person, through `notifyCommand` and ntfy, that a request waits, and later that it no longer does.

import type { Settings } from "../../core/settings.ts";
import { projectName } from "../../core/source.ts";
import { brief, errorText } from "../../core/text.ts";
import type { Request, Source } from "../../core/types.ts";
import { maskerFor } from "../../secrets/mask.ts";
import { runShell } from "../../system/shell.ts";
import { Pairing } from "../page/pairing.ts";
import { summaryOf } from "../words.ts";
import { pageAddress } from "./address.ts";
import { RING_LIMIT_MS, type RingNotice } from "./notice.ts";
import { postToNtfy } from "./ntfy.ts";

/** A rate limit lets some through, so a success does not show that a failure is over. */
const WARN_EVERY_MS = 60 * 60_000;

interface Asked {
  request: Request;
  asker: Pick<Source, "cwd" | "machine">;
}

interface RingChannel {
  name: "notifyCommand" | "ntfy";
  /** Rejects with the cause. */
  send(notice: RingNotice): Promise<void>;
}

/** ntfy's app for iOS cannot withdraw a message. It keeps it, and adds a blank one. */
function hasOnlyApplePhones(data: string): boolean {
  const names = new Pairing(data).devices().map(({ name }) => name);
  return names.some((name) => /^(iphone|ipad)/.test(name)) && !names.some((name) => name.startsWith("android"));
}

/** The channels that the settings turn on. `data` is our folder in the agent directory. */
export function channelsOf(data: string, settings: Settings): RingChannel[] {
  const { notifyCommand, "ntfy.url": url, "ntfy.showQuestion": showQuestion } = settings;
  const command: RingChannel = {
    name: "notifyCommand",
    async send(notice) {
      await runShell(notifyCommand, `${JSON.stringify(notice)}\n`, { limitMs: RING_LIMIT_MS });
    },
  };
  const ntfy: RingChannel = {
    name: "ntfy",
    async send(notice) {
      if (notice.event === "settled" && hasOnlyApplePhones(data)) return;
      await postToNtfy({ url, showQuestion, click: pageAddress(data, notice.id) }, notice);
    },
  };
  return [...(notifyCommand ? [command] : []), ...(url ? [ntfy] : [])];
}

export class Ringer {
  readonly #data: string;
  readonly #settings: { readonly values: Settings };
  readonly #warn: (message: string) => void;
  readonly #timers = new Map<string, NodeJS.Timeout>();
  /** The last send for each channel and request. A withdrawal waits for its notification, and nothing else does. */
  readonly #sending = new Map<string, Promise<void>>();
  /** When each channel's last warning was given. */
  readonly #warnedAt = new Map<string, number>();

  constructor(data: string, settings: { readonly values: Settings }, warn: (message: string) => void) {
    this.#data = data;
    this.#settings = settings;
    this.#warn = warn;
  }

  get hasChannel(): boolean {
    return channelsOf(this.#data, this.#settings.values).length > 0;
  }

  /** Runs `ring` after `notifyAfter` seconds, unless the same key is armed again or disarmed before. */
  arm(key: string, ring: () => void): void {
    this.disarm(key);
    this.#timers.set(key, setTimeout(ring, this.#settings.values.notifyAfter * 1000).unref());
  }

  disarm(key: string): void {
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
  }

  /** False if no channel is on. */
  ring(id: string, entry: Asked): boolean {
    return this.#send("waiting", id, entry);
  }

  withdraw(id: string, entry: Asked): void {
    this.#send("settled", id, entry);
  }

  /** Resolves when everything is sent, or has failed. */
  async idle(): Promise<void> {
    await Promise.all(this.#sending.values());
  }

  #send(event: RingNotice["event"], id: string, { request, asker }: Asked): boolean {
    // An approval's command is exact, and a client's model may know a secret. This text leaves the machine.
    const mask = maskerFor(this.#data) ?? String;
    const question = request.kind
      ? summaryOf({ ...request, command: request.command && mask(request.command) })
      : brief(mask(request.questions[0]?.question ?? ""), 500);
    const project = [asker.machine, projectName(asker)].filter(Boolean).join(": ");
    const notice: RingNotice = { event, id, project, question };
    const channels = channelsOf(this.#data, this.#settings.values);
    for (const channel of channels) {
      const key = `${channel.name} ${id}`;
      const sending = Promise.resolve(this.#sending.get(key)).then(async () => {
        await this.#deliver(channel, notice);
        if (this.#sending.get(key) === sending) this.#sending.delete(key);
      });
      this.#sending.set(key, sending);
    }
    return channels.length > 0;
  }

  async #deliver({ name, send }: RingChannel, notice: RingNotice): Promise<void> {
    try {
      await send(notice);
    } catch (error) {
      if (Date.now() - (this.#warnedAt.get(name) ?? 0) < WARN_EVERY_MS) return;
      this.#warnedAt.set(name, Date.now());
      this.#warn(`${name} failed: ${errorText(error)}. The question is not affected.`);
    }
  }
}

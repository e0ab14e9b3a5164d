// The inbox's requests, as the list shows them.
import { Listeners } from "../../../../core/listeners.ts";
import type { ListEntry, ListReply } from "../../protocol.ts";
import { post } from "./api.ts";
import { Follower } from "./follower.ts";
import type { SharedSettings } from "./settings.ts";

export class LiveList extends Listeners {
  /** Undefined until the first reply. */
  entries?: ListEntry[];
  downLinks: string[] = [];
  readonly follower: Follower;
  #version?: string;

  constructor(settings: SharedSettings) {
    super();
    this.follower = new Follower({
      exchange: async () => {
        const reply = await post<ListReply>("list", { version: this.#version });
        settings.receive(reply.settings);
        this.#version = reply.version;
        this.downLinks = reply.downLinks;
        this.entries = reply.entries ?? this.entries;
      },
      changed: () => this.emit(),
    });
  }
}

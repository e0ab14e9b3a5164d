// The events surface: other extensions watch and answer requests through the pi-ask v1 channels.
import type { EventBus } from "@earendil-works/pi-coding-agent";
import { isObject, type JsonObject } from "../../../core/json.ts";
import type { RequestState, Requests } from "../../../store/requests.ts";
import { completedResult, startedQuestions } from "./protocol.ts";
import { InvalidAnswer, readResponse } from "./response.ts";

const CHANNEL = "@eko24ive/pi-ask:";

interface EventsHost {
  store: Requests;
  events: EventBus;
  /** Whether a crash left the request's call on the branch without a result. */
  isDangling(requestId: string): boolean;
}

interface Flow {
  flowId: string;
  toolCallId?: string;
  source: string;
  item: RequestState;
}

type Failure = [error: "invalid_request" | "flow_not_found" | "invalid_answer", message: string];

export class EventsSurface {
  readonly #host: EventsHost;
  readonly #flows = new Map<string, Flow>();
  /** For the requests that were open before this process, or on another branch: how many calls each had then. */
  #restored = new Map<string, number>();
  /** By call id, the first request that was announced under it. */
  readonly #callOwners = new Map<string, string>();
  readonly #stops: (() => void)[];

  constructor(host: EventsHost) {
    this.#host = host;
    const { store, events } = host;
    this.#stops = [
      events.on(`${CHANNEL}submit`, (payload) => this.#onSubmit(payload)),
      store.subscribe(({ type }) => {
        if (type === "restored")
          this.#restored = new Map(store.open().map((item) => [item.request.id, item.callIds.length]));
        if (type !== "edited") this.#sync();
      }),
    ];
    this.#sync();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    for (const flow of [...this.#flows.values()]) this.#complete(flow);
  }

  #emit(name: string, payload: JsonObject): void {
    this.#host.events.emit(CHANNEL + name, JSON.parse(JSON.stringify({ version: 1, ...payload })));
  }

  /** Every open request is a flow, but only one whose call is still open: Ovis shows no card for two. */
  #wanted(): Flow[] {
    const { store, isDangling } = this.#host;
    const hasOpenCall = (item: RequestState): boolean =>
      store.isAwaited(item.request.id) || isDangling(item.request.id);
    const open = store.open();
    const first = open.find(hasOpenCall);
    return open
      .filter((item) => item === first || !hasOpenCall(item))
      .map((item) => {
        const { id, askedAt, origin } = item.request;
        const toolCallId = item.callIds.at(-1);
        if (toolCallId === undefined) {
          return {
            flowId: `flow:${Date.parse(askedAt)}:${id}`,
            source: origin.kind === "prose" ? "answer" : "ask:replay",
            item,
          };
        }
        const source = this.#restored.get(id) === item.callIds.length || isDangling(id) ? "ask:resume" : "tool";
        // Some providers reuse call ids, and a late answer to one card must not settle another.
        const owner = this.#callOwners.get(toolCallId) ?? id;
        this.#callOwners.set(toolCallId, owner);
        return { flowId: owner === id ? `tool:${toolCallId}` : `tool:${toolCallId}:${id}`, toolCallId, source, item };
      });
  }

  #sync(): void {
    const wanted = new Set(this.#wanted().map((flow) => flow.flowId));
    for (const flow of [...this.#flows.values()]) if (!wanted.has(flow.flowId)) this.#complete(flow);
    // A listener to `completed` may have changed the store.
    for (const flow of this.#wanted()) {
      if (this.#flows.has(flow.flowId)) continue;
      this.#flows.set(flow.flowId, flow);
      queueMicrotask(() => {
        if (this.#flows.get(flow.flowId) !== flow) return;
        const { item, ...names } = flow;
        this.#emit("started", {
          ...names,
          title: item.request.title,
          questions: startedQuestions(item.request),
          createdAt: Date.now(),
        });
      });
    }
  }

  #complete({ item, ...names }: Flow): void {
    if (!this.#flows.delete(names.flowId)) return;
    const result = completedResult(this.#host.store.get(item.request.id) ?? item);
    this.#emit("completed", { ...names, completedAt: Date.now(), result });
  }

  async #onSubmit(payload: unknown): Promise<void> {
    const echo = (key: string): string => (isObject(payload) && typeof payload[key] === "string" ? payload[key] : "");
    const ids = { requestId: echo("requestId"), flowId: echo("flowId") };
    const [error, message] = (await this.#submit(payload, ids)) ?? [];
    this.#emit("submit-result", { ...ids, ok: error === undefined, error, message });
  }

  async #submit(
    payload: unknown,
    { requestId, flowId }: { requestId: string; flowId: string },
  ): Promise<Failure | undefined> {
    if (!isObject(payload)) return ["invalid_request", "The payload must be an object."];
    if (payload.version !== 1) return ["invalid_request", "version must be 1."];
    if (!requestId || !flowId)
      return ["invalid_request", `${requestId ? "flowId" : "requestId"} must be a non-empty string.`];
    const { response } = payload;
    if (!isObject(response) || (response.kind !== "answer" && response.kind !== "cancel")) {
      return ["invalid_request", 'response must be an object whose kind is "answer" or "cancel".'];
    }
    const { store } = this.#host;
    const request = this.#flows.get(flowId)?.item.request;
    if (!request || store.get(request.id)?.outcome) return ["flow_not_found", "That question is not open."];
    try {
      const verdict = await store.submit(
        request.id,
        response.kind === "cancel" ? { intent: "cancel", via: "events" } : readResponse(request, response),
      );
      return verdict.state !== "refused" ? undefined : ["invalid_answer", verdict.message];
    } catch (error) {
      if (error instanceof InvalidAnswer) return ["invalid_answer", error.message];
      throw error;
    }
  }
}

// MCP from 2026-07-28: each request names its client, and the server sends no request. A form goes out in place of a
// call's result, and the client brings the reply by making that call again.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ElicitRequestFormParams,
  inputRequired,
} from "@modelcontextprotocol/server";
import { isObject } from "../../core/json.ts";
import { Listeners } from "../../core/listeners.ts";
import type { IncomingCall, Revision } from "./revision.ts";

/** There is no ping. A client that has neither cancelled nor died this long after a result counts as having it. */
const GRACE_MS = 1000;
/** The SDK's client fails a call that brings more forms. */
const MOST_FORMS = 10;
/** A client need not say that it dropped a form, so a later call may carry it again after this time. */
const RESEND_MS = 60_000;

interface OpenForm {
  params: ElicitRequestFormParams;
  sentAt: number;
  reply(response: unknown): void;
}

export class Revision2026 implements Revision {
  /** By a random key, so that a reply fits no form but its own, also after a restart. */
  readonly #forms = new Map<string, OpenForm>();
  readonly #added = new Listeners<void>();

  clientOf({ envelope }: IncomingCall["request"]): ReturnType<Revision["clientOf"]> {
    const said: Record<string, unknown> = { ...envelope };
    return { info: said[CLIENT_INFO_META_KEY], capabilities: said[CLIENT_CAPABILITIES_META_KEY] };
  }

  elicit(params: ElicitRequestFormParams, signal?: AbortSignal): Promise<unknown> {
    const key = randomUUID();
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const withdraw = (): void => {
      this.#forms.delete(key);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", withdraw);
    this.#forms.set(key, { params, sentAt: 0, reply: resolve });
    this.#added.emit();
    return promise.finally(() => signal?.removeEventListener("abort", withdraw));
  }

  async serve(call: IncomingCall): ReturnType<Revision["serve"]> {
    const { request, args, handover, progress, run } = call;
    const shown = Number(request.requestState() ?? 0);
    // A client with nobody at it declines every form, and its call must get to wait.
    const isDeclined = Object.values(request.inputResponses ?? {}).some(
      (reply) => !isObject(reply) || reply.action !== "accept",
    );
    const stop = new AbortController();
    const due = Promise.withResolvers<[string, OpenForm]>();
    let leave: (() => void) | undefined;
    const takeForm = (): void => {
      const next = [...this.#forms].find(([, { sentAt }]) => Date.now() - sentAt > RESEND_MS);
      if (!next || isDeclined) return;
      leave?.();
      next[1].sentAt = Date.now();
      due.resolve(next);
    };
    // The first progress shows that the call waits. Only then may a form stand in for its result.
    const onWait = (): void => {
      leave = this.#added.subscribe(takeForm);
      this.#takeReplies(request);
      takeForm();
    };
    const work = run(args, {
      signal: AbortSignal.any([handover.signal, stop.signal]),
      onTaken: handover.onTaken,
      progress(message) {
        progress(message);
        if (!leave) onWait();
      },
    });
    const first = await Promise.race([work, due.promise]);
    leave?.();
    this.#takeReplies(request);
    if (Array.isArray(first) && shown < MOST_FORMS && !handover.signal.aborted) {
      // Nothing waits while the form is up, so an answer from elsewhere is queued until the client comes back.
      await handover.drop(work);
      const [key, { params }] = first;
      return inputRequired({ inputRequests: { [key]: inputRequired.elicit(params) }, requestState: `${shown + 1}` });
    }
    // A form that this call cannot carry waits for the next, which the result `pending` asks the model to make.
    void due.promise.then(([, form]) => Object.assign(form, { sentAt: 0 }));
    stop.abort();
    const result = await work;
    handover.send(
      () => setTimeout(GRACE_MS),
      () => true,
    );
    return result;
  }

  #takeReplies({ inputResponses = {} }: IncomingCall["request"]): void {
    for (const [key, response] of Object.entries(inputResponses)) {
      this.#forms.get(key)?.reply(response);
      this.#forms.delete(key);
    }
  }
}

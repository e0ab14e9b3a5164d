// The far side of a link: offers this machine's own inbox to the machine that started this process.
import { parse } from "valibot";
import { byLine } from "../core/by-line.ts";
import { fitsForm } from "../core/draft.ts";
import { errorText } from "../core/text.ts";
import type { Draft, Source } from "../core/types.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { keepSecret } from "../secrets/files.ts";
import type { RequestState } from "../store/requests.ts";
import { keepPicture } from "../system/pictures.ts";
import { type CallResult, type FarMessage, LINK_FORMAT, type LinkCall, lineOf, NearMessageSchema } from "./wire.ts";

interface FarHost {
  inbox: Inbox;
  data: string;
  version: string;
  write(text: string): void;
}

/** Greets, lists and watches the inbox. Returns the listener for the near side's text, which throws at a bad line. */
export function offerInbox({ inbox, data, version, write }: FarHost): (chunk: string) => void {
  const told = new Map<string, { item: RequestState; revision: number }>();
  const send = (message: FarMessage): void => write(lineOf(message));

  function tell(id: string): void {
    const [item, last] = [inbox.get(id), told.get(id)];
    if (!item) return;
    const { draft, outcome, queued, chat = "", endedAt } = item;
    const revision = last ? last.revision + Number(last.item.draft !== draft) : 0;
    told.set(id, { item, revision });
    const request = last ? undefined : item.request;
    const [source, isAwaited] = [item.source as Source, inbox.isAwaited(id)];
    send({ type: "state", id, request, draft, revision, outcome, queued, source, chat, endedAt, isAwaited });
  }

  function tellAll(): void {
    for (const { request } of inbox.all()) tell(request.id);
  }

  function fitting(id: string, draft: Draft): Draft {
    const request = inbox.get(id)?.request;
    if (request && !fitsForm(request, draft)) throw new Error("The draft does not fit the questions.");
    return draft;
  }

  async function carryOut(call: LinkCall): Promise<CallResult> {
    switch (call.type) {
      case "refresh":
        inbox.refresh();
        for (const id of told.keys()) if (!inbox.get(id)) told.delete(id);
        return {};
      case "edit":
        if (call.revision === told.get(call.id)?.revision) inbox.edit(call.id, fitting(call.id, call.draft));
        return {};
      case "keep": {
        const { kind, content } = call;
        if (kind === "picture") return { path: await keepPicture(data, Buffer.from(content, "base64")) };
        // One line break at the end is taken off.
        return { path: await keepSecret(data, `${content}\r\n`) };
      }
      case "submit": {
        const { id, intent, via, replacement, changes } = call;
        return { submitted: await inbox.submit(id, { intent, via, changes, replacement: fitting(id, replacement) }) };
      }
      case "takeBack":
        return { error: await inbox.takeBack(call.id) };
    }
  }

  write(lineOf({ askAnywhere: LINK_FORMAT, version }));
  inbox.watch();
  tellAll();
  send({ type: "listed" });
  inbox.subscribe((change) => (change.type === "restored" ? tellAll() : tell(change.id)));
  return byLine((line) => {
    const message = parse(NearMessageSchema, JSON.parse(line));
    void carryOut(message)
      .catch((error): CallResult => ({ error: errorText(error) }))
      .then((result) => send({ type: "result", call: message.call, ...result }));
  });
}

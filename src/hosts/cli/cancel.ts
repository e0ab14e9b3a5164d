import { Inbox } from "../../inbox/inbox.ts";
import { type Context, parse, warn } from "./command.ts";
import { findRequest, report, VIA } from "./request.ts";

export async function run({ args, data }: Context): Promise<void> {
  const [id] = parse(args, {}, 1).positionals;
  const inbox = new Inbox({ data, warn });
  const { request } = findRequest(inbox, id);
  report(await inbox.submit(request.id, { intent: "cancel", via: VIA }), inbox.get(request.id));
}

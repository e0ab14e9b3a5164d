// The process that serves the inbox as a page. It holds nothing of its own, so stopping it loses nothing.

import { join } from "node:path";
import { errorText } from "../../../core/text.ts";
import { Pairing } from "../../../inbox/page/pairing.ts";
import { type ServeFlags, saveServer } from "../../../inbox/page/server-state.ts";
import { pageAddress, savePageAddress } from "../../../inbox/ring/address.ts";
import type { JoinedInbox } from "../../../links/joined.ts";
import { expireSecrets } from "../../../secrets/files.ts";
import { hasCode, makePrivateFolder } from "../../../system/files.ts";
import { tryLock } from "../../../system/lock.ts";
import { packageRoot } from "../../../system/package.ts";
import { type InboxHost, serveInbox } from "../../../ui/web/server/inbox-site.ts";
import { stayAlive, untilSignalled } from "../../shared/lifetime.ts";
import { pageFiles } from "../../shared/page-files.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { type Context, print, warn } from "../command.ts";
import { openInbox } from "../request.ts";
import { decisionsReply } from "./decisions.ts";
import { announce } from "./link.ts";
import { addressesOf } from "./options.ts";

function hostFor(inbox: JoinedInbox, pairing: Pairing, { agentDir, data }: Context): InboxHost {
  return {
    store: inbox,
    settings: loadSettings(agentDir, warn),
    root: packageRoot(),
    files: pageFiles(data),
    decisions: (query) => decisionsReply(data, query),
    deviceOf: (token) => pairing.deviceOf(token),
    tokenHashes: () => pairing.tokenHashes(),
    claim: (code) => pairing.claim(code),
    addDevice(userAgent) {
      const { name, token } = pairing.addDevice(userAgent);
      print(`Paired ${name}. To undo it: ask-anywhere devices revoke ${name}`);
      return token;
    },
  };
}

/** Resolves once a signal has ended it. */
export async function servePage(context: Context, flags: ServeFlags, isBackground: boolean): Promise<void> {
  const { data } = context;
  const { port, url, lan } = flags;
  const reach = { url: url ? new URL(url) : undefined, lan };
  makePrivateFolder(data);
  // One runs for each inbox, since pairing links and notifications name one address.
  const release = tryLock(join(data, "serve.lock"));
  if (!release) {
    const where = pageAddress(data) ?? "another address";
    throw new Error(`The inbox is already being served, at ${where}. For a new link, run ask-anywhere pair.`);
  }
  const inbox = openInbox(context);
  try {
    const pairing = new Pairing(data);
    inbox.watch();
    void expireSecrets(data);
    const server = await serveInbox(hostFor(inbox, pairing, context), port, reach).catch((error) => {
      if (!hasCode(error, "EADDRINUSE", "EACCES")) throw new Error(`The page cannot be served: ${errorText(error)}.`);
      const cause = hasCode(error, "EACCES") ? "is not open to this user" : "is in use by another program";
      throw new Error(`Port ${port} ${cause}. Choose another with --port.`);
    });
    const taken = { ...flags, port: server.port };
    savePageAddress(data, addressesOf(taken)[0]);
    saveServer(data, taken, isBackground);
    if (!isBackground) announce(data, taken);
    await untilSignalled().finally(stayAlive());
    server.close();
  } finally {
    inbox.close();
    release();
  }
}

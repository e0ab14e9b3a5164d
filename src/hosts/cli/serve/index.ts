// `serve`: the inbox as a page. It holds nothing of its own, so stopping it loses nothing.

import { errorText } from "../../../core/text.ts";
import type { Inbox } from "../../../inbox/inbox.ts";
import { pageAddress, savePageAddress } from "../../../inbox/ring/address.ts";
import { expireSecrets } from "../../../secrets/files.ts";
import { hasCode } from "../../../system/files.ts";
import { type InboxHost, serveInbox } from "../../../ui/web/server/inbox-site.ts";
import type { Reach } from "../../../ui/web/server/senders.ts";
import { pageFiles } from "../../shared/page-files.ts";
import { stayAlive } from "../../shared/stay-alive.ts";
import { type Context, print, untilSignalled, warn } from "../command.ts";
import { packageRoot } from "../package.ts";
import { openInbox } from "../request.ts";
import { loadSettings } from "../settings.ts";
import { printPairingLink } from "./link.ts";
import { lockServing } from "./lock.ts";
import { lanAddresses, readOptions } from "./options.ts";
import { Pairing } from "./pairing.ts";

async function hostFor(inbox: Inbox, pairing: Pairing, { agentDir, data }: Context): Promise<InboxHost> {
  return {
    store: inbox,
    settings: await loadSettings(agentDir),
    root: packageRoot(),
    files: pageFiles(data),
    all: () => inbox.all(),
    refresh: () => inbox.refresh(),
    deviceOf: (token) => pairing.deviceOf(token),
    claim: (code) => pairing.claim(code),
    addDevice(userAgent) {
      const { name, token } = pairing.addDevice(userAgent);
      print(`Paired ${name}. To undo it: ask-anywhere devices revoke ${name}`);
      return token;
    },
  };
}

/** Says where the page is, and returns the address for links. */
function announce(port: number, { url, lan }: Reach): string {
  const local = `http://127.0.0.1:${port}/`;
  const onLan = lan ? lanAddresses().map((address) => `http://${address}:${port}/`) : [];
  const [first = local, ...others] = [...(url ? [url.href] : []), ...onLan, local];
  print(`Serving the inbox at ${first}${others.map((each) => `\n  and at ${each}`).join("")}`);
  if (!url && !lan) print("Only this machine can open that. For a phone, add --url (Tailscale, a proxy) or --lan.");
  if (lan || url?.protocol === "http:")
    warn("This is not encrypted: others on the network can read your questions and answers, and answer as you.");
  return first;
}

export async function run(context: Context): Promise<void> {
  const { args, data } = context;
  const { port, reach } = readOptions(args);
  if (reach.lan && lanAddresses().length === 0) throw new Error("--lan needs a network, and this machine is on none.");
  const release = lockServing(data);
  if (!release) {
    const where = pageAddress(data) ?? "another address";
    throw new Error(`The inbox is already being served, at ${where}. For a new link, run ask-anywhere pair.`);
  }
  const inbox = await openInbox(context);
  try {
    const pairing = new Pairing(data);
    inbox.watch();
    void expireSecrets(data);
    const server = await serveInbox(await hostFor(inbox, pairing, context), port, reach).catch((error) => {
      if (!hasCode(error, "EADDRINUSE", "EACCES")) throw new Error(`The page cannot be served: ${errorText(error)}.`);
      const cause = hasCode(error, "EACCES") ? "is not open to this user" : "is in use by another program";
      throw new Error(`Port ${port} ${cause}. Choose another with --port.`);
    });
    const address = announce(server.port, reach);
    savePageAddress(data, address);
    printPairingLink(pairing, address);
    await untilSignalled().finally(stayAlive());
    server.close();
  } finally {
    inbox.close();
    release();
  }
}

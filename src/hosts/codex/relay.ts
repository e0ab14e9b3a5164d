// Keeps the waits of all of Codex's threads in the inbox, as one more client of its daemon. It ends with the daemon.
import { once } from "node:events";
import { readFileSync, realpathSync, watchFile } from "node:fs";
import { connect } from "node:net";
import * as v from "valibot";
import WebSocket from "ws";
import { attempt } from "../../core/attempt.ts";
import { makePrivateFolder } from "../../system/files.ts";
import { tryLock } from "../../system/lock.ts";
import { version } from "../../system/package.ts";
import type { RelayHost } from "../shared/relay/chat.ts";
import { Peer } from "../shared/relay/peer.ts";
import { hooksFile, relayLock, socketLink } from "./paths.ts";
import { Thread } from "./thread.ts";

/** What the daemon would send for each word and each line of output. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
  "item/commandExecution/outputDelta",
  "turn/diff/updated",
];

/** A daemon outlives Codex's restarts. So this resolves once `setup` has taken our hook out, or changed its flag. */
function whenSetUpAnew(takesApprovals: boolean): Promise<void> {
  return new Promise((resolve) =>
    watchFile(hooksFile(), { interval: 500, persistent: false }, () => {
      const [hook, flag] =
        /hook codex( --approvals)?/.exec(attempt(() => readFileSync(hooksFile(), "utf8")) ?? "") ?? [];
      if (!hook || Boolean(flag) !== takesApprovals) resolve();
    }),
  );
}

/** Rejects if the daemon cannot be joined. */
async function follow(host: RelayHost): Promise<void> {
  const path = realpathSync(socketLink());
  const socket = new WebSocket("ws://localhost/", { createConnection: () => connect(path), perMessageDeflate: false });
  const peer = new Peer((text) => socket.send(text));
  const threads = new Map<string, Thread>();
  const threadOf = (id: string): Thread => {
    const thread = threads.get(id) ?? new Thread(host, peer, id);
    threads.set(id, thread);
    return thread;
  };
  socket.on("message", (data) => {
    const message = peer.receive(String(data));
    if (!message || !v.is(v.object({ threadId: v.string() }), message.params)) return;
    threadOf(message.params.threadId).receive(message);
    if (message.method === "thread/closed") threads.delete(message.params.threadId);
  });
  await once(socket, "open");
  const closed = once(socket, "close").catch(() => {});
  try {
    // Without the experimental fields, a request would not show all that it asks leave for.
    const capabilities = { experimentalApi: true, optOutNotificationMethods: UNWANTED };
    await peer.request("initialize", { clientInfo: { name: "ask-anywhere", version: version() }, capabilities });
    peer.send({ method: "initialized" });
    const loaded = v.parse(v.object({ data: v.array(v.string()) }), await peer.request("thread/loaded/list", {}));
    for (const id of loaded.data) threadOf(id).join();
    await Promise.race([closed, host.ended, whenSetUpAnew(host.takesApprovals)]);
  } finally {
    socket.terminate();
    await Promise.all([...threads.values()].map((thread) => thread.close()));
  }
}

/** Returns at once if the daemon has a relay. */
export async function relay(host: RelayHost): Promise<void> {
  makePrivateFolder(host.data);
  const release = tryLock(relayLock(host.data));
  if (release) await follow(host).finally(release);
}

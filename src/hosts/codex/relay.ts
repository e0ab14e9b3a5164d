// Keeps the waits of all of Codex's threads in the inbox, as one more client of its daemon. It ends with the daemon.
import { once } from "node:events";
import { readFileSync, realpathSync, watchFile } from "node:fs";
import { connect } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import * as v from "valibot";
import WebSocket from "ws";
import { attempt } from "../../core/attempt.ts";
import { errorText } from "../../core/text.ts";
import { makePrivateFolder } from "../../system/files.ts";
import { tryLock } from "../../system/lock.ts";
import { version } from "../../system/package.ts";
import { stayAlive } from "../shared/lifetime.ts";
import { Chat, type RelayHost } from "../shared/relay/chat.ts";
import { Peer } from "../shared/relay/peer.ts";
import { codexHome, hooksFile, relayLock, socketLink } from "./paths.ts";
import { CLIENT, Thread } from "./thread.ts";

/** What the daemon would send for each word and each line of output. */
const UNWANTED = [
  "item/agentMessage/delta",
  "item/plan/delta",
  "item/reasoning/summaryTextDelta",
  "item/reasoning/textDelta",
  "item/commandExecution/outputDelta",
  "turn/diff/updated",
];

const RETRY_MS = 5000;
/** The error where no daemon runs. */
const GoneSchema = v.object({ code: v.picklist(["ENOENT", "ECONNREFUSED"]) });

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

/** Resolves when the daemon or the relay has ended. Rejects if the daemon cannot be joined. */
async function follow(host: RelayHost, onJoined: () => void): Promise<void> {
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
    onJoined();
    for (const id of loaded.data) threadOf(id).join();
    await Promise.race([closed, host.ended]);
  } finally {
    socket.terminate();
    await Promise.all([...threads.values()].map((thread) => thread.close()));
  }
}

/** While a daemon runs that cannot be joined, one notice says so. */
async function followOrTell(host: RelayHost): Promise<void> {
  const chat = new Chat(host, CLIENT, "daemon", codexHome());
  const isEnded = host.ended.then(() => true);
  let isTold = false;
  do {
    try {
      await follow(host, () => void chat.withdraw());
      break;
    } catch (error) {
      if (v.is(GoneSchema, error)) break;
      const context = `Its daemon could not be joined: ${errorText(error)}\n\nA newer ask-anywhere may know this Codex.`;
      if (!isTold) await chat.show("daemon", chat.notice("Codex's questions do not reach the inbox", { context }));
      isTold = true;
    }
  } while (!(await Promise.race([isEnded, pause(RETRY_MS, false)])));
  await chat.withdraw();
}

/** Returns at once if the daemon has a relay. */
export async function relay(host: RelayHost): Promise<void> {
  makePrivateFolder(host.data);
  const release = tryLock(relayLock(host.data));
  if (!release) return;
  const ended = Promise.race([host.ended, whenSetUpAnew(host.takesApprovals)]);
  await followOrTell({ ...host, ended })
    .finally(stayAlive())
    .finally(release);
}

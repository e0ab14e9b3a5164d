// The asking process of inbox.ts. Each message names one of ORDERS, and is answered with its result.

import { openFileSession } from "../src/asking/file-session.ts";
import { openStop } from "../src/asking/stop.ts";
import { DEFAULTS } from "../src/core/settings.ts";
import { approvalForm, noticeForm, replyForm } from "../src/core/stops/forms.ts";
import { Inbox } from "../src/inbox/inbox.ts";
import { formOf } from "../test/support/store.ts";

const data = process.argv[2];
const warn = console.error;
const now = () => Number(process.hrtime.bigint()) / 1e6;
const sessions = new Map();

function session(key) {
  const who = { agent: "script", cwd: `/home/me/${key}` };
  if (!sessions.has(key))
    sessions.set(key, openFileSession({ data, names: [key], who, settings: { values: DEFAULTS }, warn }));
  return sessions.get(key);
}

const form = (number) =>
  formOf({
    question: `Which database should service ${number} use?`,
    options: ["PostgreSQL", "SQLite", "MySQL"].map((label) => ({ label, description: `What speaks for ${label}.` })),
  });

const STOPS = [
  (number) => ({ ...form(number), context: "A line of the plan.\n".repeat(200) }),
  (number) => replyForm(`Service ${number} is moved. Shall I delete the old one?`),
  (number) => approvalForm({ tool: "Bash", command: `rm -r service-${number}` }),
  (number) => noticeForm({ what: `Log in to service ${number}`, where: "its terminal" }),
];

function heap() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const ORDERS = {
  async askAndWait(number) {
    const { asker } = session("shop");
    const askedAt = now();
    await asker.askAndWait(form(number)).end;
    return { askedAt, returnedAt: now() };
  },
  /** Opens one stop, of each kind in turn, and gives its outcome's status. */
  async stop(number) {
    const who = { agent: "claude", cwd: "/home/me/shop", chat: "chat" };
    const stop = openStop(STOPS[number % STOPS.length](number), { data, who, settings: { values: DEFAULTS }, warn });
    const { outcome } = await stop.answered;
    await stop.close();
    return outcome.status;
  },
  fill(count, sessionCount) {
    for (let index = 0; index < sessionCount; index++) {
      const { asker } = session(`project-${index}`);
      for (let number = 0; number < count / sessionCount; number++) asker.ask(form(number));
    }
  },
  watch: () => new Inbox({ data, warn }).watch(),
  /** How many bytes the heap grows by while a new session asks and settles `count` requests. */
  async churn(count, isPublished) {
    const { asker } = session(`churn-${sessions.size}`);
    if (!isPublished) await asker.unpublish();
    const before = heap();
    for (let number = 0; number < count; number++) {
      asker.store.settle(asker.ask(form(number)).id, { status: "withdrawn", via: "model" });
      await new Promise(setImmediate);
    }
    return heap() - before;
  },
};

process.on("message", async ([name, ...args]) => process.send((await ORDERS[name](...args)) ?? null));

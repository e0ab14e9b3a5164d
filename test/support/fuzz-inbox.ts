// Each kind of inbox file, changed, as a viewer, the asking session and a subagent's parent read it.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { emptyDraft } from "../../src/core/draft.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { groupOf, INBOX_FORMAT } from "../../src/inbox/format.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { Publisher } from "../../src/inbox/publisher.ts";
import { mutations } from "./fuzz-json.ts";
import { assertInert, checkItem, DRAFT, FORM, KEYWORDS } from "./fuzz-request.ts";
import { formOf, memoryStore } from "./store.ts";

const request = { ...FORM, id: "asked", askedAt: "2026-01-01T00:00:00.000Z", origin: { kind: "tool" } };
const source = { agent: "pi", cwd: "/home/me/shop", name: "Release" };
const asker = { ...source, session: "one", resume: "pi -c", parent: "none" };
const reply = { token: "t", to: request.id, intent: "send", via: "phone", draft: DRAFT };
const VALID = {
  open: {
    request,
    asker: { ...asker, file: "JOURNAL" },
    awaited: true,
    taken: { token: "s", until: "fetch" },
    refused: { token: "r", message: "No", q: 0 },
  },
  draft: { token: "t", draft: DRAFT },
  reply,
  done: { request, asker, status: "answered", via: "phone", draft: DRAFT, token: "t", held: false },
  taken: reply,
  assumed: { request, source, parent: "none", draft: DRAFT },
};
const NEIGHBOUR = { ...VALID.open, request: { ...request, ...formOf({ question: "Next?" }), id: "other" } };

export function inboxFiles(size) {
  const ofKind = (kind) =>
    mutations({ v: INBOX_FORMAT, ...VALID[kind] }, KEYWORDS, size).map((text) => ({ kind, text }));
  return fc.oneof(...Object.keys(VALID).map(ofKind));
}

/** Whether a viewer's item shows that a file of this kind was read. */
const IS_READ = {
  open: (item) => item !== undefined,
  draft: ({ draft }) => JSON.stringify(draft) !== JSON.stringify(emptyDraft(FORM)),
  reply: ({ queued }) => queued !== undefined,
  done: ({ outcome }) => outcome.replacement !== undefined,
  taken: ({ outcome }) => outcome.replacement !== undefined,
};

/** The session resumes. Whatever the folder holds, its request is then either answered or open in the inbox. */
async function checkOwner(data, journal) {
  const { store } = memoryStore();
  store.add(FORM, { id: request.id });
  const warn = (message) => assertInert(message, "the session's warning");
  const publisher = new Publisher({
    data,
    store,
    who: { ...asker, file: journal },
    settings: { values: DEFAULTS },
    warn,
  });
  publisher.start();
  await publisher.close();
  const item = store.get(request.id);
  const listed = new Inbox({ data, warn() {} }).named(request.id);
  assert.ok(item.outcome || listed.some(({ outcome }) => !outcome), "the session's request is not in the inbox");
  return item;
}

/**
 * A file is read, or else passed over with one message. It hides no other request and blocks no answer. Resolves to
 * whether it was read.
 */
export async function checkInboxFile({ kind, text }) {
  const data = mkdtempSync(join(tmpdir(), "fuzz-"));
  const journal = join(data, "session.jsonl");
  const pathOf = (of, stem = `${groupOf(asker.session)}mine`) => join(data, "inbox", `${stem}.${of}`);
  const write = (path, json) => writeFileSync(path, json.replace('"JOURNAL"', JSON.stringify(journal)));
  const valid = (content) => JSON.stringify({ v: INBOX_FORMAT, ...content });
  const warnings = [];
  const warn = (message) => warnings.push(message);
  try {
    mkdirSync(join(data, "inbox"));
    writeFileSync(journal, "");
    write(pathOf("open", `${groupOf("two")}other`), valid(NEIGHBOUR));
    if (kind !== "open") write(pathOf("open"), valid(VALID.open));
    const assumed = [];
    const take = ({ request, draft = emptyDraft(request) }) => assumed.push({ request, draft });
    const inbox = new Inbox({ data, warn, parent: { session: asker.session, ancestors: () => [], take } });
    inbox.refresh();
    write(pathOf(kind), text);
    if (kind === "done" || kind === "taken") rmSync(pathOf("open"));
    inbox.refresh();
    inbox.refresh();
    const items = [inbox.get("mine"), ...assumed];
    const isRead = kind === "assumed" ? items.length > 1 : IS_READ[kind](items[0]);
    // An entry without a session file has ended with its process, and goes without a word.
    const isGone = kind === "open" && !text.includes('"file":"JOURNAL"') && warnings.length === 0;
    assert.equal(warnings.length, isRead || isGone ? 0 : 1, `${warnings.length} messages`);
    assert.ok(
      warnings.every((warning) => warning.includes(pathOf(kind))),
      "the message does not name the file",
    );
    assertInert(warnings.join(), "the message");
    assert.ok(inbox.getOpen("other"), "another request is hidden");
    // A later version's reply is left for that version to take.
    if (kind === "reply" && !isRead && !warnings[0].includes("later version")) {
      const { state } = await inbox.submit("mine", { intent: "send", via: "phone", replacement: DRAFT });
      assert.equal(state, "queued", "a reply that was passed over blocks the next");
      write(pathOf(kind), text);
    }
    const owned = await checkOwner(data, journal);
    if (isRead) checkItem(items.at(-1));
    if (owned.outcome) checkItem(owned);
    return isRead;
  } finally {
    rmSync(data, { recursive: true });
  }
}

// The page's messages, changed, as its server reads them on loopback.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import * as v from "valibot";
import { fitsForm, withAnswer } from "../../src/core/draft.ts";
import { clean } from "../../src/core/text.ts";
import { DraftSchema, SubmittedSchema } from "../../src/core/types.ts";
import { pageFiles } from "../../src/hosts/shared/page-files.ts";
import { SettingsFile } from "../../src/hosts/shared/settings-file.ts";
import { SettingSchema } from "../../src/ui/web/protocol.ts";
import { serveInbox } from "../../src/ui/web/server/inbox-site.ts";
import { mutations } from "./fuzz-json.ts";
import { checkItem, DRAFT, FORM, KEYWORDS } from "./fuzz-request.ts";
import { httpClient } from "./http.ts";
import { memoryStore } from "./store.ts";

const ID = "asked";
const unmerged = [
  { part: "answer", q: 0, picks: [0], text: "x", aside: true, secret: "a.txt", isSkipped: false },
  { part: "note", q: 1, text: "x" },
  { part: "comment", from: 1, to: 1, text: "x" },
];
/** FIRST and LATEST stand for versions of the draft, so that a save may be behind. */
const saving = (version, save) => ["sync", { id: ID, version, save }];
const VALID = [
  saving("FIRST", DRAFT),
  saving("LATEST", DRAFT),
  saving("LATEST", { ...withAnswer(DRAFT, 2, { images: ["a.png"] }), unmerged }),
  ["submit", { id: ID, intent: "send", draft: DRAFT }],
  ["submit", { id: ID, intent: "clarify", draft: { ...DRAFT, askBack: "Why?" } }],
  ["take-back", { id: ID }],
  ["secret", { id: ID, value: "a made-up key" }],
  ["setting", { key: "window.theme", value: "dark" }],
  ["list", { version: "old" }],
  ["pair", { code: "wrong" }],
];

export function pageMessages(size) {
  const keywords = [...KEYWORDS, SettingSchema.entries.key.options];
  const message = fc.oneof(
    ...VALID.map(([route, valid]) => mutations(valid, keywords, size).map((text) => ({ route, text }))),
  );
  return fc.array(message, { minLength: 1, maxLength: size ? 1 : 4 });
}

/** The draft fits the form, holds nothing that a terminal would obey, and names no file that the page did not make. */
function checkDraft(draft) {
  assert.ok(v.is(DraftSchema, draft) && fitsForm(FORM, draft), "the draft does not fit");
  JSON.stringify(draft, (_key, value) => {
    assert.ok(typeof value !== "string" || clean(value) === value, "the draft has a control character");
    return value;
  });
  assert.ok(
    draft.answers.every(({ images, secret }) => images.length === 0 && secret === ""),
    "the draft names a file",
  );
}

/** Each message gets a sound reply, or a short refusal that changes nothing. Resolves to whether the request changed. */
export async function checkPageMessages(messages) {
  const data = mkdtempSync(join(tmpdir(), "fuzz-"));
  const { store } = memoryStore();
  store.add(FORM, { id: ID });
  const asked = store.get(ID);
  const host = {
    store: Object.assign(store, { downLinks: () => [], refresh() {}, labelOf: () => "project" }),
    settings: new SettingsFile(data),
    root: join(import.meta.dirname, "../.."),
    files: pageFiles(data),
    deviceOf: () => "phone",
    claim: () => false,
  };
  const server = await serveInbox(host, 0, {});
  try {
    const { post, load } = httpClient(`http://127.0.0.1:${server.port}/`);
    const first = (await load(ID)).version;
    let latest = first;
    for (const { route, text } of messages) {
      const before = store.get(ID);
      const { status, json, text: said } = await post(route, text.replace("FIRST", first).replace("LATEST", latest));
      if (status === 200)
        v.parse(route === "submit" ? SubmittedSchema : v.object({ draft: v.optional(DraftSchema) }), json);
      else assert.ok(status >= 400 && status < 500 && /^.{10,300}$/.test(said), `${status}: ${said}`);
      if (status !== 200 || json.state === "refused")
        assert.ok(store.get(ID) === before, "a refusal changed something");
      latest = json?.version ?? latest;
      const { draft, outcome } = store.get(ID);
      checkDraft(outcome?.replacement ?? draft);
    }
    assert.deepEqual(
      (await post("list")).json.entries.map(({ id }) => id),
      [ID],
    );
    const isChanged = store.get(ID) !== asked;
    if (isChanged) checkItem(store.get(ID));
    return isChanged;
  } finally {
    server.close();
    rmSync(data, { recursive: true });
  }
}

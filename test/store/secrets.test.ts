import { existsSync, mkdtempSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { keepSecret, secretsIn } from "../../src/secrets/files.ts";
import { decisionsOf, revisionOf } from "../../src/store/decisions.ts";
import { Store } from "../../src/store/store.ts";
import { formOf, memoryStore } from "../support/store.ts";

const KEY = { question: "API key?", header: "Key", secret: true };
const SEND = { intent: "send", via: "test" };

function entered(options = {}) {
  const world = memoryStore();
  const id = world.ask(KEY, options);
  world.change(id, 0, { secret: "/first" });
  world.change(id, 0, { secret: "/second", state: "confirmed" });
  return { ...world, id, gone: () => [...world.goneSecrets] };
}

test.each([
  ["deleted", (path) => rmSync(path)],
  ["expired", (path) => utimesSync(path, new Date(0), new Date(0))],
])("a secret whose file is %s is asked for again, and a cancel deletes the new one", async (_name, spoil) => {
  const data = mkdtempSync(join(tmpdir(), "ask-secrets-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const store = new Store({ journal: { append() {}, read: () => [] }, secrets: secretsIn(data), warn() {} });
  const { id } = store.add(formOf({ questions: ["Name?", KEY] }));
  const enter = async () => {
    const secret = await keepSecret(data, "value");
    store.edit(id, withAnswer(withAnswer(store.get(id).draft, 0, { text: "ledger" }), 1, { secret }));
    return secret;
  };
  spoil(await enter());
  expect(await store.submit(id, SEND)).toEqual({ state: "refused", q: 1, message: expect.stringContaining("again") });
  expect(store.getOpen(id).draft.answers).toMatchObject([{ text: "ledger" }, { secret: "", state: "open" }]);
  const path = await enter();
  await store.submit(id, { intent: "cancel", via: "test" });
  await expect.poll(() => existsSync(path)).toBe(false);
});

test("a queued reply is refused too once its secret is gone, and the one entered here stays", () => {
  const { store, id, goneSecrets } = entered();
  goneSecrets.add("/queued");
  const replacement = withAnswer(emptyDraft(store.get(id).request), 0, { secret: "/queued" });
  expect(store.accept(id, { ...SEND, replacement }).state).toBe("refused");
  expect(store.getOpen(id).draft.answers[0].secret).toBe("/second");
});

test("of the values that were entered, only the one that is sent keeps its file", async () => {
  const { store, id, gone, result } = entered();
  await store.submit(id, SEND);
  expect([result(id).answers[0].secret, gone()]).toEqual(["/second", ["/first"]]);
});

test.each([
  ["cancelled", ({ store, id }) => store.submit(id, { intent: "cancel", via: "test" })],
  ["withdrawn", ({ asker, id }) => asker.withdraw(id)],
  [
    "skipped",
    ({ store, id, change }) => {
      change(id, 0, { state: "skipped" });
      return store.submit(id, SEND);
    },
  ],
  [
    "answered elsewhere",
    ({ store, id }) => store.submit(id, { ...SEND, replacement: withAnswer(store.get(id).draft, 0, { secret: "/x" }) }),
  ],
])("a request that is %s leaves no file behind", async (_name, end) => {
  const world = entered();
  await end(world);
  expect(world.gone()).toEqual(["/first", "/second"]);
});

test("a request that is replaced hands its secret on, and leaves no other behind", async () => {
  const { store, ask, gone } = entered();
  const next = ask({ questions: [KEY, "Name?"] }, { callId: "c", onEnd() {} });
  expect([store.get(next).draft.answers[0].secret, gone()]).toEqual(["/second", ["/first"]]);
  store.settle(next, { status: "withdrawn", via: "model" });
  expect(gone()).toEqual(["/first", "/second"]);
});

test("looking at a decision again, or reopening it, does not delete the file that the model was given", async () => {
  const { store, moves, id, gone } = entered();
  await store.submit(id, SEND);
  const { form, ...options } = revisionOf(decisionsOf(store.all())[0]);
  await store.submit(store.add(form, options).id, { intent: "cancel", via: "test" });
  moves.reopen(store.get(id));
  await store.submit(id, { intent: "cancel", via: "test" });
  expect(gone()).toEqual(["/first"]);
});

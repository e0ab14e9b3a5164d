// Each kind of message from the far side of a link, changed, as a viewer reads it.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { isFarFile } from "../../src/links/files.ts";
import { Link } from "../../src/links/link.ts";
import { LINK_FORMAT, lineOf } from "../../src/links/wire.ts";
import { mutations } from "./fuzz-json.ts";
import { assertInert, checkItem, DRAFT, FORM, KEYWORDS } from "./fuzz-request.ts";

export const GREETING = { askAnywhere: LINK_FORMAT, version: "2.0.0" };
const draft = { ...DRAFT, answers: DRAFT.answers.map((each) => ({ ...each, images: ["/a.png"], secret: "/key" })) };
export const STATE = {
  type: "state",
  id: "one",
  request: { ...FORM, id: "one", askedAt: "2026-01-01T00:00:00.000Z", origin: { kind: "tool" } },
  draft,
  revision: 0,
  source: { agent: "pi", cwd: "/home/me/shop", name: "Release", running: true },
  chat: "chat",
  isAwaited: true,
};
const VALID = {
  greeting: GREETING,
  first: STATE,
  later: {
    ...STATE,
    request: undefined,
    revision: 1,
    outcome: { status: "answered", via: "phone", replacement: draft },
    queued: { until: "fetch", resume: "pi -c" },
  },
  result: { type: "result", call: 1, submitted: { state: "refused", message: "No", q: 0, changedFile: { text: "a" } } },
};

export function linkMessages(size) {
  const ofKind = (kind) => mutations(JSON.parse(lineOf(VALID[kind])), KEYWORDS, size).map((text) => ({ kind, text }));
  return fc.oneof(...Object.keys(VALID).map(ofKind));
}

/** A link whose far side the test speaks for. It stores nothing unless a draft is edited. */
export function scriptedLink(onWrite = () => {}) {
  const far = {};
  const dial = ({ onText, onEnd }) => {
    Object.assign(far, { say: onText, end: onEnd });
    return { write: onWrite, close() {} };
  };
  const link = new Link({ name: "devbox", data: join(tmpdir(), "no-such-folder"), dial, warn() {} });
  void link.connect();
  return { link, far };
}

/** A message is read, or takes the link down with a short cause. It names no file here. Resolves to whether it was read. */
export async function checkLinkMessage({ kind, text }) {
  const line = (of) => (of === kind ? `${text}\n` : lineOf(VALID[of]));
  const written = Promise.withResolvers();
  const { link, far } = scriptedLink(written.resolve);
  const start = line("greeting") + line("first") + lineOf({ type: "listed" });
  for (let at = 0; at < start.length; at += 1000) far.say(start.slice(at, at + 1000));
  if (kind === "later") far.say(line(kind));
  const submitting = kind === "result" ? link.submit("devbox-one", { intent: "cancel", via: "fuzz" }) : undefined;
  if (submitting) {
    await written.promise;
    far.say(line(kind));
  }
  const { cause = "" } = link;
  link.close();
  const { message = "", resume = "", q = 0 } = (await submitting) ?? {};
  assertInert(cause + message + resume, "the message");
  assert.ok(cause.length < 600, "the cause is long");
  assert.ok(q < FORM.questions.length, "the refusal names no question");
  for (const item of link.all()) {
    const answers = [item.draft, item.outcome?.replacement].flatMap((each) => each?.answers ?? []);
    const files = answers.flatMap(({ images, secret }) => [...images, secret]).filter(Boolean);
    assert.ok(files.every(isFarFile), "a path could be opened here");
    assert.ok(/^devbox-\w+$/.test(item.request.id) && item.source.machine === "devbox", "it passes for another's");
    assertInert(link.labelOf(item.request.id), "the label");
    checkItem(item);
  }
  return cause === "";
}

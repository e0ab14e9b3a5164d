// What a far side may not send, and commands that give no link.
import { afterEach, expect, test, vi } from "vitest";
import { tryLink } from "../../src/hosts/cli/links/try.ts";
import { lineOf } from "../../src/links/wire.ts";
import { GREETING, STATE, scriptedLink } from "../support/fuzz-link.ts";
import { machine } from "../support/inbox.ts";

afterEach(() => vi.useRealTimers());

const LISTED = { type: "listed" };
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const withRequest = (fields, id = "one") => ({ ...STATE, id, request: { ...STATE.request, ...fields } });

function told(...messages) {
  const { link, far } = scriptedLink();
  for (const message of [GREETING, ...messages]) far.say(typeof message === "string" ? message : lineOf(message));
  const { cause } = link;
  link.close();
  return { link, cause };
}

test.each([
  ["a call of its own", () => [{ call: 1, type: "submit", id: "local" }], /no message of a link/],
  ["an id that is a path", () => [{ ...STATE, id: "../../x" }], /no message of a link/],
  ["a draft for other questions", () => [{ ...STATE, draft: { ...STATE.draft, answers: [] } }], /does not fit/],
  ["a line without end", () => many(17, () => "x".repeat(2 ** 20)), /limit of 16 MB/],
  ["deep nesting", () => [`${"[".repeat(50_000)}${"]".repeat(50_000)}\n`], /over the limit/],
  ["a long list", () => [{ ...STATE, draft: { images: many(201, String) } }], /over the limit/],
  ["too many requests", () => many(1001, (n) => ({ ...STATE, id: `r${n}` })), /over 1000 requests/],
  ["too much text", () => many(5, (n) => withRequest({ html: "x".repeat(14e6) }, `r${n}`)), /over 64 MB/],
  ["a flood", () => [lineOf(LISTED).repeat(10_001)], /too many messages/],
])("%s takes the link down, and the cause is named", (_, messages, cause) => {
  vi.useFakeTimers();
  expect(told(...messages()).cause).toMatch(cause);
});

test("a request cannot be exchanged, name a file to watch, or pass for another machine's", () => {
  const first = { ...withRequest({ contextPath: "/etc/passwd" }), source: { ...STATE.source, machine: "laptop" } };
  const { link, cause } = told(first, LISTED, withRequest({ title: "Another" }));
  const [{ request, source }] = link.all();
  expect([cause, request.title, request.contextPath, source.machine]).toEqual([
    undefined,
    "Release",
    undefined,
    "devbox",
  ]);
});

test("a far side that falls silent is noticed, whether it is starting, idle or has an answer", async () => {
  vi.useFakeTimers();
  const [starting, idle, sending] = many(3, () => scriptedLink());
  for (const { far } of [idle, sending]) far.say([GREETING, STATE, LISTED].map(lineOf).join(""));
  const submitting = sending.link.submit("devbox-one", { intent: "cancel", via: "phone" });
  await vi.advanceTimersByTimeAsync(16_000);
  expect([starting.link.cause, idle.link.cause]).toEqual(["it did not answer within 15 seconds.", undefined]);
  expect((await submitting).message).toMatch(/may or may not have arrived/);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(idle.link.cause).toMatch(/did not answer/);
});

test.each([
  ["printf 'Password: '; cat", /asks for a password/],
  ["printf '[sudo] password for me: ' >&2; cat", /asks for a password/],
  ["echo 'Welcome to Debian'; cat", /login banner.*Welcome to Debian/],
  [`echo 'exec: "ask-anywhere": executable file not found in $PATH'`, /a command is missing there/],
  [`echo 'ask-anywhere: There is no command "link".' >&2; exit 2`, /older version/],
  [`echo '{"askAnywhere":2,"version":"3.1.0"}'; cat`, /another version \(3\.1\.0\)\. Update the one here/],
  [`echo '${JSON.stringify(GREETING)}'; echo '{"type":"listed"}'`, /must pass its stdin on/],
  ["echo 'No such container: box' >&2; exit 1", /status 1.*No such container/],
])("the command %j gives no link, and the cause is named", async (script, cause) => {
  const { data, agentDir } = machine();
  expect((await tryLink(data, { name: "box", command: ["sh", "-c", script], cwd: agentDir })).cause).toMatch(cause);
});

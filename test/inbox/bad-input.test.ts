// The folder as other versions, crashes and full disks leave it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openFileSession } from "../../src/asking/file-session.ts";
import { withAnswer } from "../../src/core/draft.ts";
import { resultOf } from "../../src/core/result.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { Folder } from "../../src/inbox/folder.ts";
import { Inbox } from "../../src/inbox/inbox.ts";
import { pageAddress } from "../../src/inbox/ring/address.ts";
import { sweep } from "../../src/inbox/sweep.ts";
import { thisProcess } from "../../src/system/process.ts";
import { BIN, DATABASE, machine, pick, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";

const FIXTURE = join(import.meta.dirname, "../fixtures/inbox-format-1");

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** A machine with the fixture's files. A script's session there has one request ended, one queued and one begun. */
function stored() {
  const box = machine();
  for (const file of filesIn(FIXTURE)) {
    const copy = join(box.data, relative(FIXTURE, file));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, readFileSync(file, "utf8").replaceAll("DATA", box.data));
  }
  const warn = (message) => box.warnings.push(message);
  const who = { agent: "script", cwd: "/home/me/shop" };
  const resume = () => {
    const session = openFileSession({ data: box.data, names: ["fixture"], who, settings: { values: DEFAULTS }, warn });
    box.running.push(session);
    return Object.assign(session.asker, { leave: session.close });
  };
  return { box, resume, look: () => new Inbox({ data: box.data, warn }) };
}

const pathOf = (box, kind) => join(box.folder, box.files(kind).sort()[0]);
const change = (path, fields) => writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), ...fields }));
const edit = (path, from, to) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
const torn = (path) => truncateSync(path, 40);
const unfit = (path) => edit(path, '"tab":0', '"tab":9');
const lookAsParent = ({ data, warn }, take) =>
  new Inbox({ data, warn, parent: { session: "parent", ancestors: () => [], take } }).unfinished();
const results = ({ outbox }) =>
  outbox.waiting().map(({ request, draft, outcome }) => resultOf(request, draft, outcome));
const QUEUED = { status: "answered", answers: [{ question: "Deploy now?", selected: ["No"], note: "after lunch" }] };

describe("format 1", () => {
  test("opens whole for a viewer, the session and a parent", () => {
    const { box, look, resume } = stored();
    const draft = { answers: [{ text: "ledg" }], comments: [{ from: 2, to: 2, text: "Keep it for a week" }] };
    expect(look().all()).toMatchObject([
      { outcome: { status: "answered", via: "terminal", replacement: { answers: [{ picks: [1] }] } } },
      { outcome: { via: "phone" }, queued: {} },
      { request: { context: "Plan\nDrop the old table" }, draft, source: { agent: "script", running: false } },
    ]);
    const asker = resume();
    const { store } = asker;
    expect(results(asker)).toEqual([QUEUED]);
    expect(store.open()).toMatchObject([{ draft }]);
    const assumed = [];
    lookAsParent(box, (each) => assumed.push(each));
    expect(assumed).toMatchObject([{ request: { questions: [{ question: "Which database?" }] } }]);
    expect(pageAddress(box.data, "abc")).toBe("http://127.0.0.1:4848/#request=abc");
    expect(box.warnings).toEqual([]);
  });

  test("a journal's torn last line costs only itself", async () => {
    const { box, resume } = stored();
    const journal = filesIn(join(box.data, "journals"))[0];
    appendFileSync(journal, '\n{"v":2,"op":"sett');
    await resume().leave();
    expect(results(resume())).toEqual([QUEUED]);
    expect(box.warnings[0]).toMatch(/1 ask_user record .* \(1 damaged\)/);
  });
});

describe("a file that cannot be used is passed over with one message", () => {
  test.each([
    ["a torn entry", torn, /damaged/],
    ["a header of two lines", (path) => edit(path, '"header":"', '"header":"a\\n'), /damaged/],
    ["an empty entry", (path) => truncateSync(path, 0), /damaged/],
    ["an entry of another shape", (path) => change(path, { request: [] }), /damaged/],
    [
      "an entry with a control character",
      (path) => change(path, { asker: { session: "", agent: "\x1b[2J", cwd: "" } }),
      /damaged/,
    ],
    ["an oversized entry", (path) => truncateSync(path, 2 ** 32), /limit of 32 MB/],
    ["a newer entry", (path) => change(path, { v: 2 }), /later version/],
    ["a pipe", (path) => rmSync(path) ?? execFileSync("mkfifo", [path]), /not a regular file/],
  ])("%s", (_name, spoil, cause) => {
    const { box, look } = stored();
    spoil(pathOf(box, "open"));
    const inbox = look();
    inbox.refresh();
    inbox.refresh();
    expect(inbox.unfinished()).toHaveLength(1);
    expect(box.warnings).toEqual([expect.stringMatching(cause)]);
    expect(box.files("open")).toHaveLength(2);
  });

  test("the session publishes a damaged entry's request anew", () => {
    const { box, look, resume } = stored();
    truncateSync(pathOf(box, "draft").replace(/draft$/, "open"), 40);
    resume();
    expect(look().open()).toMatchObject([{ request: { questions: [{ question: "Which name?" }] } }]);
  });

  test("a queued answer outlives its entry's damage", () => {
    const { box, resume } = stored();
    truncateSync(pathOf(box, "reply").replace(/reply$/, "open"), 40);
    expect(results(resume())).toEqual([QUEUED]);
  });

  test.each([
    ["draft", unfit, /\.draft: it does not fit its questions/],
    ["done", unfit, /\.done: it does not fit its questions/],
    ["assumed", torn, /\.assumed: it is damaged/],
  ])("a spoilt .%s file", (kind, spoil, message) => {
    const { box } = stored();
    spoil(pathOf(box, kind));
    expect(lookAsParent(box, () => {})).toHaveLength(2);
    expect(box.warnings).toEqual([expect.stringMatching(message)]);
  });

  test.each([torn, unfit])("a damaged reply does not block the next: %o", async (spoil) => {
    const { box, look, resume } = stored();
    spoil(pathOf(box, "reply"));
    const inbox = look();
    expect((await pick(inbox, inbox.open()[0], 0)).state).toBe("queued");
    expect(results(resume())[0].answers[0].selected).toEqual(["Yes"]);
  });
});

describe("an inbox that cannot be written", () => {
  test("costs one warning, and asking works without it", async () => {
    const box = machine();
    mkdirSync(box.data);
    writeFileSync(box.folder, "");
    const asker = box.session();
    for (const question of ["One?", "Two?"]) {
      const {
        request: { id },
        end,
      } = asker.asker.askAndWait(formOf({ ...DATABASE, question }));
      expect(asker.publisher.isPublished(id)).toBe(false);
      await pick(asker.store, asker.store.get(id), 1, "terminal");
      expect((await end).outcome.status).toBe("answered");
    }
    expect(box.warnings).toEqual([expect.stringMatching(/inbox cannot be used/)]);
  });

  test("being read-only, refuses an answer and a script's question with the cause", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    const { request } = box.viewer().open()[0];
    chmodSync(box.folder, 0o500);
    // Root obeys a folder's mode only in a user namespace of its own.
    const program = [...(process.getuid() === 0 ? ["unshare", "--user"] : []), process.execPath, BIN];
    const answering = await box.start(["answer", request.id, "1"], { program }).ended;
    const asking = await box.start(["ask", "Deploy?", "--key", "deploy"], { program }).ended;
    chmodSync(box.folder, 0o700);
    expect(answering).toMatchObject({ code: 1, stderr: expect.stringMatching(/could not be saved.*EACCES/) });
    expect(asking).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^.*cannot be used.*EACCES.*\n.*Nobody.*\n$/),
    });
    expect(asker.result(id)).toBeUndefined();
  });

  test("gets the open requests, and takes answers, once it can be made", async () => {
    const box = machine();
    mkdirSync(box.data);
    writeFileSync(box.folder, "");
    const [asker, inbox] = [box.session(), box.viewer()];
    const id = asker.ask(DATABASE);
    rmSync(box.folder);
    expect(await pick(inbox, await until(() => inbox.open()[0]), 1)).toEqual({ state: "sent" });
    expect(asker.result(id).answers[0].selected).toEqual(["SQLite"]);
  });

  test("catches up with what was asked and answered meanwhile", async () => {
    const box = machine();
    const [asker, inbox] = [box.session(), box.viewer()];
    const id = asker.ask(DATABASE);
    await until(() => inbox.open()[0]);
    const broken = vi.spyOn(Folder.prototype, "pathOf").mockReturnValue(join(box.folder, "missing", "file"));
    await pick(asker.store, asker.store.get(id), 1, "terminal");
    asker.ask({ question: "Which name?" });
    broken.mockRestore();
    await expect
      .poll(() => inbox.all().map(({ request, outcome }) => [request.questions[0].question, outcome?.status]))
      .toEqual([
        [DATABASE.question, "answered"],
        ["Which name?", undefined],
      ]);
    expect(box.warnings).toEqual([expect.stringMatching(/inbox cannot be used/)]);
  });

  test("a folder that is deleted comes back with the open requests", async () => {
    const box = machine();
    const asker = box.session();
    const id = asker.ask(DATABASE);
    rmSync(box.folder, { recursive: true });
    await until(() => box.files("open").length > 0);
    const inbox = box.viewer();
    expect(await pick(inbox, inbox.open()[0], 1)).toEqual({ state: "sent" });
    expect(asker.result(id).status).toBe("answered");
  });
});

test("a process that got a dead asker's id is not taken for it", async () => {
  const { box, look, resume } = stored();
  const other = spawn("sleep", ["600"]);
  onTestFinished(() => other.kill());
  await once(other, "spawn");
  const owner = thisProcess().replace(/^\d+/, other.pid);
  for (const name of box.files("open")) change(join(box.folder, name), { owner, awaited: true });
  expect(look().open()).toMatchObject([{ source: { running: false } }]);
  expect(results(resume())).toEqual([QUEUED]);
});

test("a session that is open in two processes has one owner, and the other takes over after a kill -9", async () => {
  const { box, look, resume } = stored();
  const module = join(import.meta.dirname, "../../src/system/process.ts");
  const code = `console.log(require(${JSON.stringify(module)}).thisProcess()); process.stdin.resume();`;
  const other = spawn(process.execPath, ["-e", code]);
  onTestFinished(() => other.kill());
  const owner = String(await once(other.stdout, "data")).trim();
  for (const name of box.files("open")) change(join(box.folder, name), { owner });
  const asker = resume();
  const { store } = asker;
  expect([results(asker), box.files("open").length]).toEqual([[], 2]);
  other.kill("SIGKILL");
  await once(other, "exit");
  const inbox = look();
  const [{ request, draft }] = inbox.open();
  await inbox.submit(request.id, { intent: "cancel", via: "phone", replacement: draft });
  await until(() => store.open().length === 0);
  expect(results(asker)).toMatchObject([QUEUED, { status: "cancelled" }]);
});

test("other users can read nothing, whatever the umask and the folder's mode were", async () => {
  const box = machine();
  const umask = process.umask(0);
  onTestFinished(() => process.umask(umask));
  mkdirSync(box.folder, { recursive: true, mode: 0o777 });
  const script = box.start(["ask", "Deploy?", "--key", "deploy"]);
  const inbox = box.viewer();
  const { request, draft } = await until(() => inbox.open()[0]);
  inbox.edit(request.id, withAnswer(draft, 0, { text: "Later" }));
  await until(() => filesIn(box.data).some((path) => /drafts.*json$/.test(path)));
  script.child.kill("SIGKILL");
  await script.ended;
  await inbox.submit(request.id, { intent: "send", via: "phone" });
  const names = readdirSync(box.data, { recursive: true });
  expect(names.join()).toMatch(/\.reply/);
  expect(names.filter((name) => statSync(join(box.data, name)).mode & 0o077)).toEqual([]);
});

test("what a subagent assumed, and what was typed for it, waits 30 days for its closed session", () => {
  const { box } = stored();
  const leftAfter = (days) => {
    sweep(new Folder(box.data, expect.fail), undefined, Date.now() + days * 86_400_000);
    return box.files("assumed").length;
  };
  expect([leftAfter(29), leftAfter(31)]).toEqual([1, 0]);
});

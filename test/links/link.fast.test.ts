// A link between two real inbox folders, in this process.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { picturePaths, withPicturePaths } from "../../src/core/picture-paths.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { approvalForm, noticeForm } from "../../src/core/stops/forms.ts";
import { Ringer } from "../../src/inbox/ring/ringer.ts";
import { unsentLines } from "../../src/inbox/words.ts";
import { Link } from "../../src/links/link.ts";
import { ringFor } from "../../src/links/ring.ts";
import { linkFolder, readLinks, writeLinks } from "../../src/links/stored.ts";
import { keepSecret } from "../../src/secrets/files.ts";
import { followUpOf } from "../../src/store/requests.ts";
import { DATABASE, machine, pick, until } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";
import { enter, linked, picture, pictureAt, send } from "./rig.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/links-format-1");
const TEXT = { question: "What is wrong?" };
const BOTH = { questions: [TEXT, { question: "The token?", secret: true }] };

/** A far session that waits for `call`, and a viewer that has it. */
async function asked(call) {
  const rig = linked();
  const session = rig.far.session();
  const link = await rig.viewer();
  const form = call.questions?.[0].header ? call : formOf(call);
  session.asker.askAndWait(form);
  const farId = session.store.open()[0].request.id;
  const { request } = await until(() => link.open().find(({ request }) => link.isAwaited(request.id)));
  return { ...rig, session, link, farId, id: request.id, result: () => session.result(farId) };
}

test("a question shows with its machine, and Sent means that the far asker has the answer", async () => {
  const { link, id, result } = await asked(DATABASE);
  expect([link.get(id).source.machine, link.labelOf(id)]).toEqual(["devbox", "devbox: shop · pi"]);
  expect(await pick(link, link.get(id), 1)).toEqual({ state: "sent" });
  expect(result().answers[0].selected).toEqual(["SQLite"]);
  expect([link.open(), link.get(id).outcome.via]).toEqual([[], "phone"]);
  expect((await pick(link, link.get(id), 0)).message).toMatch(/Answered from a phone: SQLite/);
});

test("an answer to a session that is closed is queued, names where to resume it, and can be taken back", async () => {
  const { link, id, session } = await asked(DATABASE);
  await session.publisher.close();
  await until(() => !link.get(id).source.running);
  const resume = "(on devbox, not here) pi --session one";
  expect(await pick(link, link.get(id), 1)).toEqual({ state: "queued", resume });
  expect(link.get(id).queued).toEqual({ resume });
  expect(await link.takeBack(id)).toBeUndefined();
  expect(link.getOpen(id)).toBeDefined();
});

test("an approval is allowed only by the person, a notice by nobody, and a reply follows an Ask back", async () => {
  const approval = await asked(approvalForm({ tool: "Bash", command: "rm -r build" }));
  const item = approval.link.get(approval.id);
  expect(item.request.command).toBe("rm -r build");
  expect((await pick(approval.link, item, 0, "agent")).message).toMatch(/Only the person/);
  expect(await pick(approval.link, item, 0)).toEqual({ state: "sent" });

  const notice = await asked(noticeForm({ what: "A dialog is open", where: "its terminal" }));
  expect((await pick(notice.link, notice.link.get(notice.id), 0)).message).toMatch(/its terminal/);

  const { link, id, session } = await asked(DATABASE);
  link.edit(id, { ...link.get(id).draft, askBack: "Why?" });
  expect(await send(link, id, { intent: "clarify" })).toEqual({ state: "sent" });
  session.ask(TEXT);
  expect((await until(() => followUpOf(link, id))).request.questions[0].question).toBe(TEXT.question);
});

test("drafts go both ways, and what both machines changed while cut off is merged, with nothing lost", async () => {
  const { link, id, farId, session, wire, mend } = await asked(TEXT);
  const farAnswer = () => session.store.get(farId).draft.answers[0];
  enter(link, id, { text: "from here" });
  await until(() => farAnswer().text === "from here");
  session.change(farId, 0, { note: "from there" });
  await until(() => link.get(id).draft.answers[0].note === "from there");

  wire.cut();
  expect(link.labelOf(id)).toMatch(/link down/);
  enter(link, id, { text: "mine", note: "my note" });
  expect((await send(link, id)).message).toBe("Not sent, because the link to devbox is down: it was cut.");
  session.change(farId, 0, { text: "theirs" });
  await mend(link);
  const { unmerged } = await until(() => session.store.get(farId).draft.unmerged && session.store.get(farId).draft);
  expect([farAnswer().text, farAnswer().note, unmerged[0].text]).toEqual(["theirs", "my note", "mine"]);
});

test("a draft that was typed while the link was down outlasts its viewer", async () => {
  const { link, id, farId, session, wire, mend, viewer, near } = await asked(TEXT);
  wire.cut();
  enter(link, id, { text: "typed offline" });
  link.close();
  mend();
  expect((await viewer()).get(id).draft.answers[0].text).toBe("typed offline");
  await until(() => session.store.get(farId).draft.answers[0].text === "typed offline");
  await until(() => readdirSync(linkFolder(near.data, "devbox")).length === 0);
});

test("pictures and a secret are copied there once, no path from here goes along, and the secret is then deleted here", async () => {
  const { link, id, near, far, wire, result } = await asked(BOTH);
  const secret = await keepSecret(near.data, "hunter2-value\n\n");
  const [attached, named, noted] = ["a.png", "my shot.png", "c.png"].map((name) => picture(near, name));
  enter(link, id, { text: `See "${named}" and ./out.png`, images: [attached] });
  enter(link, id, { secret }, 1);
  link.edit(id, { ...link.get(id).draft, note: `(${noted})` });
  const { draft } = link.get(id);
  expect(await send(link, id)).toEqual({ state: "sent" });

  const { answers, note } = result();
  const [copy, relative] = picturePaths(answers[0].text);
  const paths = [answers[0].images[0], copy, ...picturePaths(note)];
  expect([paths.map(pictureAt), relative]).toEqual([["a.png", "my shot.png", "c.png"], "./out.png"]);
  expect([...paths, answers[1].secret].every((path) => path.startsWith(far.data))).toBe(true);
  expect(readFileSync(answers[1].secret, "utf8")).toBe("hunter2-value\n");
  expect([wire.up.filter((line) => line.includes('"keep"')).length, wire.up.join().includes(near.agentDir)]).toEqual([
    4,
    false,
  ]);
  expect([link.get(id).outcome.replacement, unsentLines(link.get(id))]).toEqual([draft, []]);
  await until(() => !existsSync(secret));
});

test("another viewer sends the files of a draft that the first one began", async () => {
  const { link, id, farId, session, near, viewer, result } = await asked(BOTH);
  enter(link, id, { text: picture(near, "named.png"), images: [picture(near, "attached.png")] });
  enter(link, id, { secret: await keepSecret(near.data, "hunter2-value") }, 1);
  await until(() => session.store.get(farId).draft.answers[1].secret);
  link.close();
  expect(await send(await viewer(), id)).toEqual({ state: "sent" });
  const [{ text, images }, { secret }] = result().answers;
  expect([pictureAt(text), pictureAt(images[0]), readFileSync(secret, "utf8")]).toEqual([
    "named.png",
    "attached.png",
    "hunter2-value",
  ]);
});

test("a picture that cannot go stops the sending, and no other kind of file leaves", async () => {
  const { link, id, near, wire } = await asked(TEXT);
  writeFileSync(join(near.agentDir, "keys.png"), "not a picture");
  enter(link, id, { text: join(near.agentDir, "keys.png") });
  expect((await send(link, id)).message).toMatch(/Nothing was sent.*keys.png.*not a PNG/);
  expect(wire.up.join()).not.toContain('"keep"');
});

/** Ways for the far side to put a path of this machine before the person: its call, and its draft. */
const LURES = {
  "an attachment": (path) => [TEXT, { text: "ok", images: [path] }],
  "a draft's text": (path) => [TEXT, { text: `See ${path}.` }],
  "a quoted and escaped note": (path) => [TEXT, { text: "ok", note: path.replace("y s", "y\\ s") }],
  "a guess": (path) => [{ ...TEXT, guess: `"${path}"` }, {}],
  "a text and a search that join": (path) => [DATABASE, { text: `"${path.split(" ")[0]}`, search: 'shot.png"' }],
  "a text that is too long until the person cuts it": (path) => [TEXT, { text: `"${path}" ${"x".repeat(6000)}` }],
};

test.each(Object.keys(LURES))("a file here is not read for %s from there", async (name) => {
  const { near, far, viewer, wire } = linked();
  const path = picture(near, "my shot.png");
  const [call, fields] = LURES[name](path);
  const session = far.session();
  const farId = session.ask(call);
  session.change(farId, 0, fields);
  const link = await viewer();
  const { id } = (await until(() => link.open().find(({ draft }) => !fields.text || draft.answers[0].text))).request;
  expect(link.get(id).draft.answers[0].images.filter(existsSync)).toEqual([]);
  if (!fields.images) enter(link, id, { text: `"${path}" is fine`, search: "" });
  expect((await send(link, id)).state).not.toBe("refused");
  expect(wire.up.join()).not.toContain('"keep"');
});

test("a secret's file here is not read for a draft from there, and the far side hears of nothing that is asked here", async () => {
  const { link, id, farId, session, near, wire } = await asked({ question: "The token?", secret: true });
  near.session().ask({ question: "A private matter?" });
  const secret = await keepSecret(near.data, "hunter2-value");
  session.change(farId, 0, { secret });
  await until(() => link.get(id).draft.answers[0].secret);
  await send(link, id);
  expect(wire.up.join()).toContain('"submit"');
  expect(wire.up.join()).not.toMatch(/hunter2|private/);
  expect(existsSync(secret)).toBe(true);
});

test("wherever the link is cut, the answer arrives once and whole, or stays with the person, who is told", {
  timeout: 120_000,
}, async () => {
  const told = new Set();
  for (let step = 0, wasCut = true; wasCut; step++) {
    const { link, id, near, far, wire, mend, result, session } = await asked(BOTH);
    enter(link, id, { text: "broken", images: [picture(near, "a.png")] });
    enter(link, id, { secret: await keepSecret(near.data, "hunter2-value") }, 1);
    wire.cutAfter = step;
    const first = await send(link, id);
    wasCut = first.state !== "sent";
    if (wasCut) {
      told.add(/Not sent|may or may not/.exec(first.message)[0]);
      if (first.message.startsWith("Not sent")) expect(result()).toBeUndefined();
      expect(link.get(id).draft.answers[0].text).toBe("broken");
      await mend(link);
      expect(link.get(id).draft.unmerged).toBeUndefined();
      await send(link, id);
    }
    const { answers } = await until(result);
    const got = [answers[0].text, answers[0].images.map(pictureAt), readFileSync(answers[1].secret, "utf8")];
    expect(got).toEqual(["broken", ["a.png"], "hunter2-value"]);
    expect(session.branch.filter(({ data }) => data.op === "settled")).toHaveLength(1);
    await Promise.all([near.dispose(), far.dispose()]);
  }
  expect([...told]).toEqual(["Not sent", "may or may not"]);
});

test("a link that is watched comes back by itself, with what was asked and ended meanwhile", async () => {
  const { link, id, farId, session, wire, mend } = await asked(DATABASE);
  link.watch();
  wire.cut();
  session.store.settle(farId, { status: "withdrawn", via: "model" });
  session.ask(TEXT);
  await until(() => link.cause);
  mend();
  await until(() => !link.cause);
  expect([link.get(id).outcome.status, link.open()[0].request.questions[0].question]).toEqual([
    "withdrawn",
    TEXT.question,
  ]);
});

test("an answer does not wait for the next try of a link that is down", async () => {
  const { link, id, wire, mend, result } = await asked(TEXT);
  link.watch();
  await until(() => wire.cut() ?? link.cause);
  enter(link, id, { text: "broken" });
  expect((await send(link, id)).message).toMatch(/^Not sent/);
  mend();
  expect(await send(link, id)).toEqual({ state: "sent" });
  expect(result().answers[0].text).toBe("broken");
});

test("a trial, as doctor makes it, neither sends nor removes an unsent draft", async () => {
  const { link, id, near, wire, dial, mend } = await asked(TEXT);
  const trial = new Link({ name: "devbox", data: near.data, dial, warn: near.warn, isTrial: true });
  wire.cut();
  enter(link, id, { text: "broken" });
  link.close();
  mend();
  await trial.check();
  expect(trial.get(id).draft.answers[0].text).toBe("");
  trial.close();
  expect(readdirSync(join(near.data, "links/devbox"))).toHaveLength(1);
});

test("of two viewers one rings, and the notification is withdrawn once", async () => {
  const { near, far, viewer } = linked();
  const log = join(near.agentDir, "rings");
  const settings = { values: { ...DEFAULTS, notifyAfter: 0, notifyCommand: `cat >> ${log}` } };
  const links = [await viewer(), await viewer()];
  const ringers = links.map(() => new Ringer(near.data, settings, near.warn));
  for (const [index, link] of links.entries())
    near.running.push({ close: ringFor(link, ringers[index], linkFolder(near.data, "devbox")) });
  far.session().ask(DATABASE);
  await until(() => existsSync(log) && links.every((link) => link.open().length));
  const [item] = links[0].open();
  await pick(links[0], item, 0);
  await until(() => !links[1].open().length);
  await Promise.all(ringers.map((ringer) => ringer.idle()));
  const notice = { id: item.request.id, project: "devbox: shop", question: DATABASE.question };
  expect(
    readFileSync(log, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { event: "waiting", ...notice },
    { event: "settled", ...notice },
  ]);
});

test("a list of links that was edited by hand is read, or its fault is named", () => {
  const { data } = machine();
  const links = [{ name: "devbox", command: ["ssh"], cwd: "/" }];
  writeLinks(data, links);
  const text = readFileSync(join(data, "links.json"), "utf8");
  const read = (edited) => writeFileSync(join(data, "links.json"), edited) ?? readLinks(data);
  expect(read(`\ufeff${text}`)).toEqual(links);
  expect(() => read(text.replace("devbox", "Dev box"))).toThrow('"links.0.name" is not valid');
  expect(() => read(`// mine\n${text}`)).toThrow("no plain JSON");
});

test("format 1: the stored list, an unsent draft and the lines of both sides", async () => {
  const near = machine();
  cpSync(FIXTURES, near.data, { recursive: true });
  expect(readLinks(near.data)).toEqual([
    { name: "devbox", command: ["ssh", "devbox", "ask-anywhere"], cwd: "/home/me" },
  ]);
  const [farLines, nearLines] = ["far", "near"].map((side) =>
    readFileSync(join(FIXTURES, `${side}.jsonl`), "utf8").split(/(?<=\n)/),
  );
  const written = [];
  const dial = ({ onText }) => {
    const upTo = (type) =>
      onText(farLines.splice(0, farLines.findIndex((line) => JSON.parse(line).type === type) + 1).join(""));
    setImmediate(upTo, "listed");
    return { write: (line) => written.push(JSON.parse(line)) && setImmediate(upTo, "result"), close() {} };
  };
  const link = new Link({ name: "devbox", data: near.data, dial, warn: vi.fn() });
  near.running.push(link);
  await link.connect();
  const [{ request, draft }] = link.open();
  expect([request.questions[0].question, draft.answers[0].text]).toEqual([TEXT.question, "typed offline"]);
  expect(await send(link, request.id)).toEqual({ state: "sent" });
  expect(written).toEqual(nearLines.map((line) => JSON.parse(line)));
});

test.each([
  ["see (/a/b.png), and /a/c.png", "see (/far/b.png), and /a/c.png"],
  ["@'/a/b.png'\n/a/b.png", "/far/b.png\n/far/b.png"],
  ["/a/my b.png", '"/far away/b.png"'],
  ["(/a/my\\ b.png)", '"/far away/b.png")'],
  ["x/a/b.png", "x/a/b.png"],
])("a path in %j is exchanged where it stands", (text, expected) => {
  const paths = { "/a/b.png": "/far/b.png", "/a/my b.png": "/far away/b.png" };
  expect(withPicturePaths(text, (path) => paths[path])).toBe(expected);
});

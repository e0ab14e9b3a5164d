// Links through a real sshd, with the built command on both machines.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { JoinedInbox } from "../../src/links/joined.ts";
import { writeLinks } from "../../src/links/stored.ts";
import { keepSecret } from "../../src/secrets/files.ts";
import { openRequest, ownAnswer, serve, shows, usePhones } from "../serve/rig.ts";
import { BIN, DATABASE, machine, until } from "../support/inbox.ts";
import { sandbox } from "../support/pi.ts";
import { enter, picture, pictureAt, send } from "./rig.ts";
import { sshdOn } from "./sshd.ts";

const TEXT = { question: "What is wrong?" };
const BOTH = { questions: [TEXT, { question: "The token?", secret: true }] };
const phone = usePhones();

async function linked() {
  const [near, far] = [machine(), machine()];
  const sshd = await sshdOn(far);
  const link = (data = near.data) => writeLinks(data, [{ name: "devbox", command: sshd.command, cwd: "/" }]);
  return { near, far, sshd, link, session: far.session() };
}

test("the commands: link, list, show, answer with a picture and a secret, cancel, a link that is down, and unlink", async () => {
  const { near, far, sshd } = await linked();
  const asking = far.start(["ask", "-"], { input: JSON.stringify(BOTH) });
  await until(() => far.files("open").length);
  near.session().ask(DATABASE);
  expect((await near.run("link", "devbox", "--", ...sshd.command)).stdout).toBe(
    "Linked devbox. It has 1 open request.\n",
  );
  const { id } = JSON.parse((await near.run("list", "--json")).stdout).find(
    ({ source }) => source.machine === "devbox",
  );
  expect((await near.run("list")).stdout).toMatch(/Which database\?\ndevbox-\w+ .* devbox: .* script +What is wrong\?/);
  expect((await near.run("show", id)).stdout).toContain("The token?");
  expect((await far.run("list")).stdout).not.toContain("database");

  const shot = picture(near, "shot.png");
  const answered = await near.start(["answer", id, `See ${shot}`, "-"], { input: "hunter2-value\n" }).ended;
  expect(answered).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/^Sent\n/) });
  const [{ text }, { secret }] = JSON.parse((await asking.ended).stdout).answers;
  expect([text, secret].map((each) => each.includes(far.data))).toEqual([true, true]);
  expect([pictureAt(text.slice(4)), readFileSync(secret, "utf8")]).toEqual(["shot.png", "hunter2-value"]);
  expect(readdirSync(join(near.data, "secrets"))).toEqual([]);

  const confirming = far.start(["confirm", "Deploy?"]);
  const [other] = await until(() => far.files("open").length && far.files("open"));
  expect((await near.run("cancel", `devbox-${/-(\w+)\./.exec(other)[1]}`)).code).toBe(0);
  expect((await confirming.ended).code).toBe(3);
  expect((await near.run("links")).stdout).toMatch(/^devbox {2}ssh .*\n {2}up, 0 open requests/);

  sshd.cut();
  const down = expect.stringMatching(/The link to devbox is down: the command exited with status 255/);
  expect(await near.run("list")).toEqual({ code: 0, stdout: expect.stringContaining("database"), stderr: down });
  expect(await near.run("answer", id, "a", "")).toMatchObject({ code: 1, stderr: down });
  await near.run("unlink", "devbox");
  expect((await near.run("list")).stderr).toBe("");
});

test("a banner, a password prompt, a missing command and a wrong one are each named, and nothing is linked", async () => {
  const { near, sshd } = await linked();
  const { ssh, remote } = sshd;
  const oldNode = join(near.agentDir, "old-node.cjs");
  writeFileSync(oldNode, 'Object.defineProperty(process.versions, "node", { value: "22.9.0" });');
  for (const [command, cause] of [
    [[...ssh, "devbox", `echo Welcome; ${remote}`], /login banner.*Welcome/],
    [[...ssh, "no-such-user@devbox", remote], /asks for a password/],
    [[...ssh, "devbox", "no-such-command"], /a command is missing there.*no-such-command/],
    [[...ssh, "-tt", "devbox", remote], /opens a terminal there/],
    [[...ssh, "devbox"], /must end with ask-anywhere/],
    [[...ssh, "devbox", `NODE_OPTIONS=--require=${oldNode} ${remote}`], /Node 22\.19 or later is needed.* is 22\.9\.0/],
    [["no-such-ssh"], /no-such-ssh is missing on this machine\.$/m],
    [["no-such-ssh devbox"], /without quotes/],
  ])
    expect(await near.run("link", "devbox", "--", ...command)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  expect(existsSync(join(near.data, "links.json"))).toBe(false);
});

test("a link that hangs holds up neither this machine's rows nor its answers", async () => {
  const near = machine();
  const id = near.session().ask(DATABASE);
  const started = join(near.agentDir, "started");
  writeLinks(near.data, [{ name: "devbox", command: ["sh", "-c", `touch ${started}; cat >/dev/null`], cwd: "/" }]);
  expect([(await near.run("show", id)).code, existsSync(started)]).toEqual([0, false]);
  const listing = near.start(["list"]);
  await until(() => listing.output.stdout.includes("database"));
  expect(listing.output.stderr).toBe("");
  expect((await listing.ended).stderr).toMatch(/devbox is down: it did not answer within 5 seconds/);
});

test("cut after any packet, a draft, a picture and a secret arrive once, or stay with the person, who is told", async () => {
  const { near, sshd, link, session } = await linked();
  link();
  const told = new Set();
  const connected = async () => {
    const inbox = new JoinedInbox(near);
    near.running.push(inbox);
    sshd.mend();
    await inbox.connect({});
    return inbox;
  };
  let inbox = await connected();
  for (let step = 0, wasCut = true; wasCut; step++) {
    const farId = session.ask({ ...BOTH, title: `Step ${step}` });
    const { id } = (await until(() => inbox.open().find(({ request }) => request.title === `Step ${step}`))).request;
    enter(inbox, id, { text: "broken", images: [picture(near, "a.png")] });
    enter(inbox, id, { secret: await keepSecret(near.data, "hunter2-value") }, 1);
    sshd.line.cutAfter = step;
    const first = await send(inbox, id);
    wasCut = first.state === "refused";
    if (wasCut) {
      told.add(/Not sent|may or may not/.exec(first.message)[0]);
      if (first.message.startsWith("Not sent")) expect(session.result(farId)).toBeUndefined();
      inbox.close();
      inbox = await connected();
      await send(inbox, id);
    }
    const { answers } = await until(() => session.result(farId));
    const got = [answers[0].text, answers[0].images.map(pictureAt), readFileSync(answers[1].secret, "utf8")];
    expect(got).toEqual(["broken", ["a.png"], "hunter2-value"]);
    expect(session.branch.filter(({ data }) => data.op === "settled")).toHaveLength(step + 1);
  }
  expect([...told]).toEqual(["Not sent", "may or may not"]);
});

test("the interactive command takes up a new link, keeps the panel through a cut, and sends once it is back", async () => {
  const { near, sshd, link, session } = await linked();
  const terminal = await sandbox({ env: { PI_CODING_AGENT_DIR: near.agentDir } }).terminal({
    command: [process.execPath, BIN],
  });
  await terminal.sees("Nothing is waiting");
  const id = session.ask(TEXT);
  link();
  await terminal.sees(/devbox: shop · pi\n→ What is wrong\?/);
  terminal.press("Enter");
  await terminal.panel("From devbox: shop · pi");
  sshd.cut();
  await terminal.sees("The link to devbox is down");
  terminal.type("the cache\r");
  const screen = await terminal.sees("Not sent, because the link");
  expect(screen.match(/The link to devbox is down/g)).toHaveLength(1);
  sshd.mend();
  terminal.press("Enter");
  await terminal.sees(/(Sent to|Queued for) devbox: shop · pi/);
  expect(session.result(id).answers[0].text).toBe("the cache");
});

test("Pi counts a linked request, answers it in /inbox, and says there that a link is down", async () => {
  const { far, sshd, link } = await linked();
  const box = sandbox();
  link(join(box.agentDir, "ask-anywhere"));
  const asking = far.start(["ask", "Which database?", "--option", "PostgreSQL", "--option", "SQLite"]);
  const terminal = await box.terminal();
  await terminal.sees("1 waiting elsewhere");
  await terminal.say("/inbox");
  await terminal.sees("enter open");
  terminal.press("Enter");
  await terminal.panel("From devbox: ");
  terminal.type("2\r");
  await terminal.sees("Sent to devbox: ");
  expect(JSON.parse((await asking.ended).stdout).answers[0].selected).toEqual(["SQLite"]);
  far.session().ask(TEXT);
  await terminal.sees("1 waiting elsewhere");
  await terminal.say("/inbox");
  await terminal.sees("enter open");
  sshd.cut();
  await terminal.sees("(link down)");
  terminal.press("Escape");
  await terminal.loses("enter open");
  await terminal.say("/inbox");
  await terminal.sees("The link to devbox is down");
});

test("serve rings for a linked request, and a phone answers it and is told when the link is down", async () => {
  const { near, far, sshd, link } = await linked();
  const rings = join(near.agentDir, "rings");
  writeFileSync(join(near.agentDir, "ask.json"), JSON.stringify({ notifyAfter: 0, notifyCommand: `cat >> ${rings}` }));
  link();
  const page = await phone((await serve(near)).link);
  const asking = far.start(["ask", TEXT.question]);
  await until(() => existsSync(rings) && readFileSync(rings, "utf8").includes('"project":"devbox: '));
  await openRequest(page, TEXT.question);
  await ownAnswer(page).fill("the cache");
  await page.locator("#submit").tap();
  expect(JSON.parse((await asking.ended).stdout).answers[0].text).toBe("the cache");
  await until(() => readFileSync(rings, "utf8").includes('"settled"'));
  await page.goto(page.url().split("#")[0]);
  await shows(page.getByRole("link"), "Sent");
  sshd.cut();
  await shows(page.getByRole("status"), "The link to devbox is down");
});

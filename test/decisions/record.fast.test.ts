// The record's file: its projects, its writers, its damage, and its words.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Marked } from "marked";
import { expect, test } from "vitest";
import { lineOf } from "../../src/decisions/format.ts";
import { recallText } from "../../src/decisions/recall.ts";
import { changeDecision, DecisionRecord } from "../../src/decisions/record.ts";
import { decisionLog } from "../../src/decisions/words.ts";
import { decisionsReply } from "../../src/hosts/cli/serve/decisions.ts";
import { projectOf } from "../../src/system/git.ts";
import { decision, fillRecord } from "../support/decisions.ts";
import { sandbox } from "../support/pi.ts";
import { ROOT, until } from "../support/sandbox.ts";

const fresh = () => new DecisionRecord(join(sandbox().dir, "decisions", "record.jsonl"));
const ids = (record, words) => record.search(words).decisions.map(({ id }) => Number.parseInt(id, 16));

test("a project is a repository with its worktrees and folders, or else the folder", () => {
  const box = sandbox();
  for (const name of ["shop/.git/HEAD", "shop/.git/worktrees/fix/HEAD", "shop/.git/modules/lib/HEAD"]) box.write(name);
  box.write("shop/.git/worktrees/fix/commondir", "../..\n");
  box.write("fix/.git", `gitdir: ${box.dir}/shop/.git/worktrees/fix\n`);
  box.write("shop/lib/.git", "gitdir: ../.git/modules/lib\n");
  mkdirSync(join(box.dir, "fix/src"));
  symlinkSync(join(box.dir, "shop"), join(box.dir, "link"));
  const projects = ["shop", "fix/src", "link", "shop/lib", "project"].map((each) => projectOf(join(box.dir, each)));
  expect(projects.map((each) => each.slice(box.dir.length))).toEqual([
    ...["/shop", "/shop", "/shop"],
    ...["/shop/.git/modules/lib", "/project"],
  ]);
});

test("format 1 opens whole", () => {
  const record = fresh();
  mkdirSync(dirname(record.path));
  copyFileSync(join(ROOT, "test/fixtures/decisions-1.jsonl"), record.path);
  const { decisions, problems } = record.search();
  expect(problems).toEqual([]);
  expect(decisions).toMatchObject([
    { answer: { assumed: ["Redis"] }, confirmed: true, left: true, pinned: false },
    { answer: { text: "ledger" }, by: "agent", agent: "claude-code" },
    { answer: { selected: ["Keep it"], note: "until June" }, remarks: [expect.any(String)], pinned: true },
  ]);
  expect([...record.forgottenIds()]).toEqual(["9f2c41d07b"]);
});

test("a new answer replaces the old one and keeps its pin, and forgetting leaves no copy", () => {
  const record = fresh();
  record.put(decision(1, { answer: { question: "Q", text: "first words" } }), true);
  record.put(decision(2));
  record.put(decision(1, { answer: { question: "Q", text: 'Später, "second" words' } }));
  expect(readFileSync(record.path, "utf8")).not.toContain("first words");
  expect(record.pinned()).toMatchObject([{ answer: { text: 'Später, "second" words' } }]);
  expect([ids(record, 'SPATER "second"'), ids(record, "selected"), ids(record, "region")]).toEqual([[1], [], [2, 1]]);
  appendFileSync(record.path, `\n${lineOf(decision(1)).slice(0, 130)}`);
  changeDecision([record], "forget", decision(1).id);
  record.put(decision(1));
  expect(readFileSync(record.path, "utf8")).not.toMatch(/words|region 1\b/);
  expect(record.search()).toMatchObject({ decisions: [decision(2)], problems: [] });
  for (const change of ["forget", "pin"])
    expect(() => changeDecision([record], change, decision(1).id)).toThrow('No decision has the id "0000000001"');
  expect([record.path, dirname(record.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("a pin rests while its branch is left, unless the person pins it again", () => {
  const record = fresh();
  const { id, session, at } = decision(1);
  record.put(decision(1), true);
  record.leave({ session, gaps: [{ from: at, to: decision(2).at }] });
  expect([record.pinned(), record.search().decisions]).toMatchObject([[], [{ pinned: false, left: true }]]);
  changeDecision([record], "pin", id);
  expect(record.pinned()).toEqual([decision(1, { pinned: true })]);
});

test("damage is named, and hides no other decision", () => {
  const box = sandbox();
  const record = fillRecord(box.dir, box.cwd, [decision(1)]);
  appendFileSync(record.path, Buffer.from([0xff, 0, 0x80, 10]));
  appendFileSync(
    record.path,
    `{"v":2,"id":"x"}\n${lineOf(decision(2, { at: "soon" }))}\n${lineOf(decision(1)).slice(0, 90)}`,
  );
  record.put(decision(3));
  expect(ids(record)).toEqual([3, 1]);
  expect(record.where("key", decision(1).key)).toEqual([decision(1)]);
  expect(record.search().problems).toEqual([
    `Passed over 3 damaged lines (3, 5, 6) and 1 line from a later version of pi-ask-anywhere in ${record.path}.`,
  ]);
});

test("of several writers at once, one of them killed, nothing is lost or doubled", async () => {
  const record = fresh();
  const script = join(dirname(dirname(record.path)), "writer.mjs");
  writeFileSync(
    script,
    `import { writeSync } from "node:fs";
    import { DecisionRecord } from ${JSON.stringify(join(ROOT, "src/decisions/record.ts"))};
    const [path, from, to, made] = process.argv.slice(2);
    const record = new DecisionRecord(path);
    for (let n = +from; n < +to; n++) {
      const each = { ...JSON.parse(made), id: n.toString(16) };
      record.put(each);
      record.put({ ...each, answer: { question: "Q", text: "changed" } });
      writeSync(1, n + " ");
    }`,
  );
  const writers = [
    [0, 150],
    [150, 300],
    [300, 1e9],
  ].map((range) => spawn(process.execPath, [script, record.path, ...range, JSON.stringify(decision(0))]));
  const ends = writers.map((writer) => once(writer, "close"));
  let said = "";
  writers[2].stdout.on("data", (chunk) => (said += chunk));
  await until(() => said.length > 200).finally(() => writers[2].kill("SIGKILL"));
  await Promise.all(ends);
  const last = Number(said.trim().split(" ").at(-1));
  const done = (words) => ids(record, words).filter((n) => n <= last);
  expect(done("changed").sort((a, b) => a - b)).toEqual([...Array(last + 1).keys()]);
  expect(done("")).toHaveLength(last + 1);
});

test("a model's text stays text in the decision log", () => {
  const lines = ["# Title", "<img src=x onerror=alert(1)> [a](https://b.test) www.c.test", "1. `x` *y* &amp; a@b.test"];
  const more = ["---", "===", "> | a | b |", "    ``` ~~z~~ \\", "+ one"];
  const question = "**Drop** <b>it</b>? ![x](y)";
  const log = decisionLog([decision(1, { question, answer: { question, text: [...lines, "", ...more].join("\n") } })]);
  const html = new Marked().parse(log);
  expect(new Set(html.match(/(?<=<)\w+/g))).toEqual(new Set(["h1", "h2", "ul", "li", "strong", "br"]));
  const names = { lt: "<", gt: ">", amp: "&" };
  const text = html.replace(/<[^>]+>/g, "").replace(/&(lt|gt|amp);/g, (_, name) => names[name]);
  for (const line of [question, ...lines, ...more]) expect(text).toContain(line.trim());
});

test.each(["Keep the old API until June, whatever it costs.", "六月まで古いインターフェースを残す", "a3F9-77c1/x_Z"])(
  "a model gets the newest 1,500 tokens, whole, and hears of the rest: %s",
  (words) => {
    const answered = (n, text) => decision(n, { answer: { question: "Q", text } });
    const own = [answered(200, words.repeat(2000)), ...Array.from({ length: 200 }, (_, n) => answered(199 - n, words))];
    const text = recallText(own, []);
    const count = text.split(`Answer: ${words}\n`).length - 1;
    expect(countTokens(text)).toBeLessThanOrEqual(1500);
    expect(countTokens(text)).toBeGreaterThan(1000);
    expect(text).toContain("region 199,");
    expect(text).toContain(`Not shown: ${201 - count} more decisions`);
  },
);

test("a model gets no answer that was given anew or left, and both lists fit a hook's limit", () => {
  const { key } = decision(1);
  const assumed = decision(4, { key, answer: { question: "Q", assumed: ["Redis"] } });
  const own = [decision(5, { left: true }), assumed, decision(2, { key }), decision(1)];
  expect(recallText(own, []).match(/(?<=region )\d/g)).toEqual(["4", "2"]);
  const many = (from) => Array.from({ length: 100 }, (_, n) => decision(from + n));
  const text = recallText(many(0), many(100), 4000);
  expect(text.length).toBeLessThanOrEqual(4002);
  expect(text).toMatch(/region 100,.*Not shown.*region 0,.*Not shown/s);
});

test("a full disk leaves the earlier answer whole, and no torn line", () => {
  const record = fresh();
  record.put(decision(1));
  const changed = decision(1, { answer: { question: "Q", text: "long ".repeat(2000) } });
  const script = `import { DecisionRecord } from ${JSON.stringify(join(ROOT, "src/decisions/record.ts"))};
    new DecisionRecord(process.argv[1]).put(JSON.parse(process.argv[2]));`;
  const node = [process.execPath, "--input-type=module", "-e", script, record.path, JSON.stringify(changed)];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 4; exec "$@"', "sh", ...node], { encoding: "utf8" });
  expect(stderr).toContain("EFBIG");
  expect(record.search()).toEqual({ decisions: [decision(1)], problems: [] });
});

test("the page gets labels without their marks, and typed text as it is", () => {
  const { agentDir, cwd } = sandbox();
  const answers = [{ selected: ["Run `make`", "**All**"], text: "and `lint`" }, { assumed: ["`npm ci`"] }];
  fillRecord(
    agentDir,
    cwd,
    answers.map((answer, n) => decision(n, { answer: { question: "Q?", ...answer } })),
  );
  const choices = decisionsReply(agentDir, { words: "" }).rows.map(({ choice }) => choice);
  expect(choices).toEqual(["npm ci (assumed)", "Run make, All, and `lint`"]);
});

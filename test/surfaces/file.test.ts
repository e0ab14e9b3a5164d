import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { FileSurface } from "../../src/hosts/pi/file/index.ts";
import { updateJsonFile } from "../../src/hosts/shared/json-file.ts";
import { conformance } from "../support/conformance.ts";
import { memoryStore } from "../support/store.ts";

const scratch = mkdtempSync(join(tmpdir(), "ask-file-"));
afterAll(() => rmSync(scratch, { recursive: true }));

async function fileOn(store, id, isAttended = false) {
  const warnings = [];
  const surface = new FileSurface({
    store,
    cwd: mkdtempSync(join(scratch, "cwd-")),
    session: "s1",
    isAttended,
    isStillNeeded: () => false,
    warn: (text) => warnings.push(text),
  });
  await surface.add(store.get(id).request);
  const read = () => readFileSync(surface.path, "utf8");
  const save = async (content) => {
    writeFileSync(surface.path, content);
    await surface.collect();
    await surface.tidy();
  };
  return { surface, warnings, read, save, exists: () => existsSync(surface.path) };
}

conformance(
  "file",
  async (store, id) => {
    const { surface, read, save, exists } = await fileOn(store, id);
    return {
      answer(steps) {
        const file = JSON.parse(read());
        file.requests[0].questions.forEach((question, q) => {
          const { picks = [], text = [], note } = steps[q] ?? {};
          if (steps[q])
            Object.assign(question, { note, answer: [...picks.map((pick) => question.options[pick]), text].flat() });
        });
        return save(JSON.stringify(file));
      },
      isShowing: () => surface.tidy().then(exists),
      stop() {},
    };
  },
  ["cancel", "askBack"],
);

const DATABASE = { question: "Which database?", options: ["PostgreSQL", "SQLite", "Café"] };
const CHECKS = { question: "Checks?", options: ["Lint", "Types", "Tests"], multiple: true };

async function open(...questions) {
  const world = memoryStore();
  const id = world.ask({ questions });
  const file = await fileOn(world.store, id);
  const filled = (...answers) =>
    answers.reduce((text, answer) => text.replace('"answer": null', () => `"answer": ${answer}`), file.read());
  const answers = () => world.result(id)?.answers.map(({ question: _, ...answer }) => answer);
  return { ...world, ...file, id, filled, answers };
}

test("the file has the documented shape", async () => {
  expect(JSON.parse((await open(DATABASE)).read())).toEqual({
    version: 1,
    requests: [
      {
        id: "r1",
        session: "s1",
        askedAt: "1970-01-01T00:00:00.000Z",
        questions: [{ ...DATABASE, multiple: false, answer: null }],
      },
    ],
  });
});

describe("as people save it", () => {
  test.each([
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["comments", (text) => `// mine\n${text.replace('"sqlite"', '/* hm */ "sqlite" // small')}`],
    ["trailing commas", (text) => text.replace(/(["\]}])(\n *[\]}])/g, "$1,$2")],
    ["keys in another case", (text) => text.replace('"answer"', '"Answer"').replace('"requests"', '"Requests"')],
    ["one line", (text) => JSON.stringify(JSON.parse(text))],
  ])("%s", async (_name, change) => {
    const { save, filled, answers, exists, warnings } = await open(DATABASE);
    await save(change(filled('"sqlite"')));
    expect([answers(), exists(), warnings]).toEqual([[{ selected: ["SQLite"] }], false, []]);
  });

  test.each([
    [DATABASE, '"  SQLITE "', { selected: ["SQLite"] }],
    [DATABASE, "2", { selected: ["SQLite"] }],
    [DATABASE, '"2."', { selected: ["SQLite"] }],
    [DATABASE, '["sqlite"]', { selected: ["SQLite"] }],
    [DATABASE, '"cafe\u0301"', { selected: ["Café"] }],
    [DATABASE, '"SQLite, but in memory"', { text: "SQLite, but in memory" }],
    [DATABASE, '""', { skipped: true }],
    [{ question: "Workers?", options: [4, 2, 1] }, "1", { selected: ["1"] }],
    [{ question: "Go on?", type: "yesno" }, "false", { selected: ["No"] }],
    [{ question: "Go on?", options: ["Yes, deploy", "No, wait"] }, "false", { selected: ["No, wait"] }],
    [{ question: "Port?" }, "8080", { text: "8080" }],
    [CHECKS, '"lint, tests"', { selected: ["Lint", "Tests"] }],
    [CHECKS, '[3, "lint", "fuzzing"]', { selected: ["Lint", "Tests"], text: "fuzzing" }],
  ])("answer %# is read", async (question, written, expected) => {
    const { save, filled, answers } = await open(question);
    await save(filled(written));
    expect(answers()).toEqual([expected]);
  });
});

test.each([
  [DATABASE, "7", /“Which database\?”: 7 is none of the 3 options/],
  [{ question: "Replicas?", options: [1, 2, 5] }, "3", /“Replicas\?”: 3 is none of the 3 options/],
  [DATABASE, "[1, 2]", /“Which database\?”: it takes one answer/],
  [DATABASE, '{"label": "SQLite"}', /“Which database\?”: write a label/],
  [DATABASE, "SQLite", /line \d+: invalid symbol \(text needs straight double quotes/],
  [DATABASE, "“SQLite”", /straight double quotes/],
  [{ question: "Name?", options: ["Ab", "aB"] }, '"ab"', /“Name\?”: “ab” can mean “Ab” .* or “aB”/],
  [{ ...DATABASE, allowFreeform: false }, '"Oracle"', /takes no own answer/],
  [{ ...DATABASE, required: true }, '""', /“Which database\?” needs an answer/],
])("bad answer %# gets one message, and the file and the request stay", async (question, written, message) => {
  const { save, filled, read, warnings, store, id } = await open(question);
  const [text, before] = [filled(written), store.get(id)];
  await save(text);
  await save(text);
  expect([warnings, read()]).toEqual([[expect.stringMatching(message)], text]);
  expect(store.get(id)).toBe(before);
});

test("another encoding, a later version, a file past the limit and a code fence are named, and never overwritten", async () => {
  const { save, filled, warnings, surface, store, ask } = await open(DATABASE);
  const text = filled("1");
  for (const content of [
    Buffer.from(text, "latin1"),
    text.replace('"version": 1', '"version": 2'),
    text + " ".repeat(17e6),
    `\`\`\`json\n${text}\`\`\``,
  ]) {
    await save(content);
    await expect(surface.add(store.get(ask({ question: "More?" })).request)).rejects.toThrow();
    expect(readFileSync(surface.path).equals(Buffer.from(content))).toBe(true);
  }
  expect(warnings).toEqual(
    [/not UTF-8/, /"version" is not 1/, /16 MB/, /remove the ``` lines/].map((cause) => expect.stringMatching(cause)),
  );
});

test.each([
  ["null", "has no answer yet"],
  ["9", "9 is none of"],
])(
  "with another answer %s, a person goes on from the good ones, and hears if the two come to differ",
  async (other, cause) => {
    const { store, ask } = memoryStore();
    const id = ask({ questions: [DATABASE, CHECKS] });
    const { save, read, warnings } = await fileOn(store, id, true);
    const text = read().replace("null", "2").replace("null", other);
    await save(text);
    await save(text.replace('"answer": 2', '"answer": 1'));
    expect(warnings).toEqual([
      expect.stringContaining(cause),
      expect.stringContaining("“Which database?”, the draft here differs"),
    ]);
    expect(store.get(id).draft.answers[0].picks).toEqual([1]);
  },
);

test("while the journal fails, the answers stay in the file, and they are taken once it works", async () => {
  const { save, filled, read, answers, exists, disk, warnings } = await open(DATABASE);
  const text = filled("2");
  disk.isFull = true;
  await save(text);
  expect([answers(), read(), warnings]).toEqual([undefined, text, [expect.stringContaining("no space left")]]);
  disk.isFull = false;
  await save(text);
  expect([answers(), exists()]).toEqual([[{ selected: ["SQLite"] }], false]);
});

test("while the journal fails, a person who is there sees the file's answer, and not the first option", async () => {
  const { store, ask, disk } = memoryStore();
  const id = ask(DATABASE);
  const { read, save } = await fileOn(store, id, true);
  disk.isFull = true;
  await save(read().replace("null", "2"));
  expect(store.getOpen(id).draft.answers[0].picks).toEqual([1]);
});

test("an answer that was changed after the first was taken is named, and stays in the file", async () => {
  const { save, filled, read, answers, exists, warnings } = await open(DATABASE);
  const [first, second] = [filled("2"), filled("1")];
  await save(first);
  await save(first);
  expect([exists(), warnings]).toEqual([false, []]);
  await save(second);
  expect([answers(), read()]).toEqual([[{ selected: ["SQLite"] }], second]);
  expect(warnings).toEqual([
    expect.stringMatching(/already answered from the pending file with “SQLite”.*was not sent/),
  ]);
});

test.each([
  ["adds a request", [{ path: ["requests", -1], value: { id: "zz" } }]],
  ["removes the file", "remove"],
])("an editor's save survives a run that %s at that moment", async (_name, edits) => {
  const { surface, filled, read } = await open(DATABASE);
  const saves = [filled('"mine"')];
  await updateJsonFile(surface.path, (file) => {
    for (const text of saves.splice(0)) writeFileSync(surface.path, text);
    return edits === "remove" && file.requests[0].questions[0].answer ? [] : edits;
  });
  expect(read()).toContain('"answer": "mine"');
  expect(JSON.parse(read()).requests).toHaveLength(edits === "remove" ? 1 : 2);
});

test("a secret is not taken from the file, which says where to enter it", async () => {
  const { save, filled, read, warnings, branch, answers } = await open({ question: "Key?", secret: true }, DATABASE);
  expect(read()).toContain("enter it in Pi");
  for (const text of [filled('"hunter2"', "1"), filled("null ", "1")]) await save(text);
  expect([answers(), warnings[0]]).toEqual([undefined, expect.stringContaining("enter it in Pi")]);
  expect(JSON.stringify([warnings, branch])).not.toContain("hunter2");
});

test("a note on the whole request is sent", async () => {
  const { save, filled, result, id } = await open(DATABASE);
  await save(filled("1").replace('"id"', '"note": "soon", "id"'));
  expect(result(id).note).toBe("soon");
});

test("another session's request is neither taken nor touched", async () => {
  const { save, filled, read, answers } = await open(DATABASE);
  const other = '{"id": "zz", /* keep me */ "questions": [{"question": "Which database?", "answer": 1}]}';
  await save(filled("2").replace('"requests": [', `"requests": [${other},`));
  expect(answers()).toEqual([{ selected: ["SQLite"] }]);
  expect(read()).toMatch(/keep me/);
  expect(read()).not.toContain('"r1"');
});

test("whatever is typed into the file, it is either answered or left byte for byte", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...'" , [ ] { } null 1 -1 1e9 // /* \\ \n \0 "answer": "__proto__":'.split(" "), ""),
    fc.json({ maxDepth: 2 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(500), fc.nat(12), piece), { minLength: 1, maxLength: 2 });
  await fc.assert(
    fc.asyncProperty(fc.json({ maxDepth: 2 }), fc.option(edits, { nil: [] }), async (answer, splices) => {
      const { save, filled, read, answers } = await open(DATABASE, CHECKS);
      const text = splices.reduce(
        (all, [at, length, put]) => all.slice(0, at) + put + all.slice(at + length),
        filled("1", answer),
      );
      await save(text);
      if (answers()) expect(answers()).toHaveLength(2);
      else expect(read()).toBe(text.toWellFormed());
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) },
  );
});

test("a number is read from its characters, so 3.10 is not 3.1", async () => {
  const { store, id, read, save, warnings } = await open({ question: "Python?", options: ["3.1", "3.10"] });
  await save(read().replace('"answer": null', '"answer": 3.10'));
  expect([store.get(id).outcome.replacement.answers[0].picks, warnings]).toEqual([[1], []]);
});

import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UnreadableCall } from "../../src/core/call/fields.ts";
import { readCall } from "../../src/core/call/read.ts";
import { declaration } from "../../src/core/declaration.ts";
import { DEFAULTS } from "../../src/core/settings.ts";

/** Calls in the shapes that models send, each with the reading that it must get. Model-labelled. */
const CALLS = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));
const CAUSES = {
  "options is a string that is not valid JSON": /options is a string that is not valid JSON/,
  "the questions list is empty": /questions: the list is empty/,
};

const first = (args) => readCall(args).form.questions[0];
const labels = (question) => question.options.map(({ label }) => label);
const kind = (question) => (question.options.length === 0 ? "text" : question.multiple ? "multi" : "single");

function refusal(args) {
  try {
    readCall(args);
  } catch (error) {
    expect(error).toBeInstanceOf(UnreadableCall);
    expect(error.message.length).toBeLessThan(400);
    return error.message;
  }
  throw new Error("The call was accepted.");
}

describe("recorded shapes", () => {
  test.each(CALLS.filter((each) => each.expect.questions))("$name", ({ args, expect: { questions } }) => {
    const before = structuredClone(args);
    const read = readCall(args).form.questions.map((each) => ({
      text: each.question,
      kind: kind(each),
      options: labels(each),
    }));
    expect(read).toEqual(questions.map((each) => ({ ...each, text: expect.stringContaining(each.text) })));
    expect(args).toEqual(before);
  });

  test.each(CALLS.filter((each) => each.expect.refuse))("$name", ({ args, expect: { refuse } }) => {
    expect(refusal(args)).toMatch(CAUSES[refuse] ?? refuse);
  });
});

describe("other shapes", () => {
  test.each([
    ["keys in another case", { Questions: [{ QUESTION: "Q?", Options: ["a", "b"], Multi_Select: "true" }] }, "multi"],
    ["a lone question object", { questions: { question: "Q?", options: ["a", "b"] } }, "single"],
    ["arguments as a string", { arguments: '{"question":"Q?","options":["a","b"]}' }, "single"],
    ["questions in a one-key object", { questions: { item: [{ text: "Q?", choices: ["a", "b"] }] } }, "single"],
    ["bulleted lines", { prompt: "Q?", options: "- a\r\n- b\r\n", type: "multi_select" }, "multi"],
    ["lettered lines", { title: "Q?", options: "a) a\nb) b" }, "single"],
    ["follow_up", { question: "Q?", follow_up: [{ text: "a" }, { text: "b" }], multiple: "false" }, "single"],
    ["options as a JSON string", { questions: [{ question: "Q?", options: '["a",{"label":"b"}]' }] }, "single"],
    ["a catch-all", { question: "Q?", options: ["a", "b", "Something else…", "Other (please specify)"] }, "single"],
  ])("%s", (_name, args, expected) => {
    const question = first(args);
    expect([question.question, labels(question), kind(question)]).toEqual(["Q?", ["a", "b"], expected]);
  });

  test("a catch-all stays where there is no own-answer row", () => {
    expect(labels(first({ question: "Q?", options: ["a", "Other"], allowFreeform: false }))).toEqual(["a", "Other"]);
  });

  test("a title with a description that asks is a header and its question", () => {
    expect(first({ questions: [{ title: "Cache", description: "Keep it warm?" }] })).toMatchObject({
      header: "Cache",
      question: "Keep it warm?",
    });
  });

  test("detail comes from description, displayText, a question's context, or prompt beside a tab", () => {
    const { questions } = readCall({
      questions: [
        { question: "A?", description: "one" },
        { question: "B?", displayText: "two" },
        { question: "C?", context: "three" },
        { header: "D?", tab: "D", prompt: "four" },
      ],
    }).form;
    expect(questions.map(({ detail }) => detail)).toEqual(["one", "two", "three", "four"]);
  });

  test.each([
    [{ question: "T", questions: ["A?"] }, true],
    [{ question: "T", questions: ["A?"], allowSkip: true }, false],
    [{ questions: ["A?"], allowSkip: false }, true],
    [{ questions: [{ question: "A?", allowSkip: true }], allowSkip: false }, false],
    [{ title: "T", questions: ["A?"] }, false],
  ])("required in %j is %s", (args, required) => {
    expect(first(args).required).toBe(required);
  });

  test("wait, mode, html and withdraw", () => {
    const waits = [{}, { wait: false }, { wait: "false" }, { mode: "continue" }, { mode: "block" }].map(
      (fields) => readCall({ question: "Q?", ...fields }).wait,
    );
    expect(waits).toEqual([true, false, false, false, true]);
    const { form } = readCall({ question: "Q?", context: "<b>x</b>", contextFormat: "html" });
    expect([form.html, form.context]).toEqual(["<b>x</b>", undefined]);
    expect(readCall({ withdraw: "k3f9" })).toEqual({ wait: true, withdraw: "k3f9" });
  });

  test.each([
    ["Which database?", "Which database?"],
    ["` `", "` `"],
    ["What should happen when Redis is down?", "What should happen when…"],
    ["Is there anything else I should know?", "Is there anything else…"],
    ["Remove `__init__.py`?", "Remove __init__.py?"],
  ])("the header of %j is its start", (question, header) => {
    expect(first({ question }).header).toBe(header);
  });

  test("a table in a question becomes its detail", () => {
    const table = "## Plans\n\n| Plan | Cost |\n|---|---|\n| Small | 5 |";
    expect(first({ question: `${table}\n\nWhich **plan**?` })).toMatchObject({
      question: "Which **plan**?",
      header: "Which plan?",
      detail: table,
    });
  });

  test("a file that a lone question names is the call's context", () => {
    const { form } = readCall({ questions: [{ question: "Good?", context: "@plan.md" }] });
    expect([form.context, form.questions[0].detail]).toEqual(["@plan.md", undefined]);
  });
});

describe("packed options", () => {
  const AB = ["Load < 3s", "Fast & small"];
  const [a, b] = AB;
  test.each([
    ["the list's JSON as its only item", [JSON.stringify(AB)]],
    ["objects' JSON as the only item", [JSON.stringify(AB.map((label) => ({ label })))]],
    ["quoted labels as the only item", [`"${a}", "${b}"`]],
    ["numbered lines as the only item", [`1. ${a}\n2. ${b}`]],
    ["plain lines as the only item", [`${a}\n${b}`]],
    ["pairs of a label and a description", AB.map((label) => [label, "Why"])],
    ["answer tags in suggest tags", AB.map((label) => `<suggest><answer>${label}</answer><mode>code</mode></suggest>`)],
    ["descriptions under another key", AB.map((desc, at) => ({ key: "AB"[at], desc }))],
    ["ids alone", AB.map((id) => ({ id }))],
    ["a list in a list", [AB]],
    ["each item as JSON", AB.map((label) => JSON.stringify({ label }))],
    ["suggest tags", `<suggest>${a}</suggest>\n<suggest mode="code">${b}</suggest>`],
    ["tags on one line, in a wrapper", `<options><option>${a}</option><option>${b}</option></options>`],
    ["a tag around each item", AB.map((label) => `<suggest>${label}</suggest>`)],
    ["descriptions beside letters", AB.map((description, at) => ({ choice: "ab"[at], description }))],
    ["descriptions beside empty labels", AB.map((description) => ({ label: "", description }))],
    ["labels under another key", AB.map((choice) => ({ choice, description: "Why" }))],
    ["an object keyed by position", { 0: { text: a, mode: null }, 1: { text: b, mode: null } }],
    ["the list's JSON as the only label", [{ label: JSON.stringify(AB), description: "" }]],
    ["the list's JSON beside a catch-all", [JSON.stringify(AB), "Other"]],
    ["quoted labels without the outermost quotes", [`${a}", "${b}`]],
    [
      "fields as tags",
      AB.map((label) => `<option><label>${label}</label><description>Why</description></option>`).join(""),
    ],
    ["an object keyed by letter", { A: a, B: b }],
    ["an object from label to description", { [a]: "Why", [b]: "Why not" }],
    ["an object from label to fields", { [a]: { description: "Why" }, [b]: { description: "Why not" } }],
  ])("%s", (_name, options) => {
    expect(labels(first({ question: "Q?", options }))).toEqual(AB);
  });

  test.each([[["[1, 2]", "[3, 4]"]], [['{"name":"a"}', '{"name":"b"}']], [["<option>a</option>", "<li>a</li>"]]])(
    "%j are labels",
    (options) => expect(labels(first({ question: "Q?", options }))).toEqual(options),
  );

  test.each([
    { option1: "a", option1_description: "Why", option2: "b" },
    { option_a: { label: "a", description: "Why" }, option_b: "b", option_c: "" },
    { options: [], choice1Label: "a", choice2Label: "b", choice1Desc: "Why" },
    { suggested_answers: [["a", "Why"], "b"] },
    { items: [{ label: "a", description: "Why" }, { label: "b" }] },
    { options: '<option label="a" description="Why"/><option label="b"></option>' },
  ])("%j are options, in a question or beside it", (fields) => {
    const question = { question: "Q?", ...fields };
    for (const args of [question, { questions: [question] }, { questions: ["Q?"], ...fields }])
      expect(first(args).options).toEqual([{ label: "a", description: "Why" }, { label: "b" }]);
  });

  test.each(["desc", "details", "hint", "explanation"])("%s is a description", (key) => {
    const options = [{ label: "a", [key]: "Why" }];
    expect(first({ question: "Q?", options }).options).toEqual([{ label: "a", description: "Why" }]);
  });

  test.each(["(Recommended) b", "b ⭐ Recommended"])("%j is the guess", (label) => {
    const question = first({ question: "Q?", options: ["a", label] });
    expect([labels(question), question.guess.picks]).toEqual([["a", "b"], [1]]);
  });

  test.each(['["a", "b"', '"a", "b', "['a', 'b']"])("broken JSON as the only item is refused: %s", (item) => {
    expect(refusal({ question: "Q?", options: [item] })).toMatch(/^options is a string that is not valid JSON/);
  });

  test("questions may be keyed too", () => {
    const read = (questions) => readCall({ questions }).form.questions.map(({ question }) => question);
    expect(read({ q1: { question: "A?" }, q2: { question: "B?" } })).toEqual(["A?", "B?"]);
    expect(read({ store: "A?", cache: "B?" })).toEqual(["A?", "B?"]);
  });

  test.each([
    ["Something else (I'll describe it)", true],
    ["Other — let me explain", true],
    ["Other (type your own answer)", true],
    ["None of the above (please specify)", true],
    ["Custom: tell me what you want", true],
    ["Let me type my own", true],
    ["Something else entirely", true],
    ["Other / custom", true],
    ["Different approach (describe)", true],
    ["A different approach to caching", false],
    ["その他（自由入力）", true],
    ["None of the above", false],
    ["Other (MIT)", false],
    ["Custom type guards", false],
    ["Other editors", false],
  ])("%j is a catch-all: %s", (label, isDropped) => {
    expect(labels(first({ question: "Q?", options: ["a", label] }))).toEqual(isDropped ? ["a"] : ["a", label]);
  });
});

describe("options in one string", () => {
  test.each([
    ["A, B, C", ["A", "B", "C"]],
    ["npm,pnpm, or yarn", ["npm", "pnpm", "yarn"]],
    ["Yes, and commit | No, wait", ["Yes, and commit", "No, wait"]],
    ["Yes / No", ["Yes", "No"]],
    ["本番、検証", ["本番", "検証"]],
    ["Low (fast, rough); `f(a; b)`", ["Low (fast, rough)", "`f(a; b)`"]],
    ["1,000 rows, 10,000 rows", ["1,000 rows", "10,000 rows"]],
    ["1. Node 20, 2. Node 22 or 24. Later 3. Bun", ["Node 20", "Node 22 or 24. Later", "Bun"]],
    [["A) Ship B) Wait"], ["Ship", "Wait"]],
    ["Ship\\nWait", ["Ship", "Wait"]],
    ["Yes, and commit", ["Yes, and commit"]],
    ["yes, and commit", ["yes, and commit"]],
    ["Yes, commit it", ["Yes, commit it"]],
    ["Yes, I agree", ["Yes, I agree"]],
    ["I agree, I disagree", ["I agree", "I disagree"]],
    ["Yes, No, I don't know", ["Yes", "No", "I don't know"]],
    ["Yes or No", ["Yes", "No"]],
    ["red, green or blue", ["red", "green", "blue"]],
    ["Retry once or twice", ["Retry once or twice"]],
    ["Yes/No", ["Yes", "No"]],
    ["yes/no/later", ["yes", "no", "later"]],
    ["CI/CD", ["CI/CD"]],
    ["A|B|C", ["A", "B", "C"]],
    ["a || b", ["a || b"]],
    ["string|null, number", ["string|null", "number"]],
    ["macOS, Linux", ["macOS", "Linux"]],
    ["1,5 kg, 2,75 kg", ["1,5 kg", "2,75 kg"]],
    ["80,443,8080", ["80", "443", "8080"]],
    ["10,000", ["10,000"]],
    ["'a, b', 'c, d'", ["'a, b'", "'c, d'"]],
    ["Don't ship, Won't fix", ["Don't ship", "Won't fix"]],
    ["“Hello, world”, “Bye, world”", ["“Hello, world”", "“Bye, world”"]],
    ["Map<K, V>, Record<K, V>", ["Map<K, V>", "Record<K, V>"]],
    ["R&amp;D, Sales", ["R&amp;D", "Sales"]],
    [["A, B, C"], ["A, B, C"]],
    [['Join with ", "'], ['Join with ", "']],
    ["A, B\nC, D", ["A, B", "C, D"]],
  ])("%j", (options, expected) => expect(labels(first({ question: "Q?", options }))).toEqual(expected));

  test.each(["Yes, commit, No, wait", "Yes, I agree, No, I don't", "light/dark", "May 5, 2026, June 6, 2026"])(
    "%j is refused",
    (options) => {
      expect(refusal({ question: "Q?", options })).toMatch(/^options is one string.*array/);
    },
  );
});

describe("line breaks that are escaped twice", () => {
  test.each(["Done.\n\nnext?", "Plan:\n- a\n  - b\n1. c\n## D", "Ready.\nShip `a\\nB`?", "完了。\n次は？"])(
    "%j",
    (text) => {
      const written = text.replaceAll("\n", "\\n");
      const call = (each) => ({
        context: each,
        questions: [{ question: each, options: [{ label: "a", description: each }] }],
      });
      expect(readCall(call(written))).toEqual(readCall(call(text)));
    },
  );

  test.each([
    "Use C:\\new or C:\\nAS?",
    "Remove src\\node_modules and .\\n8n?",
    "Split on \\n\\n or on \\r\\n\\r\\nX?",
    'Print "Hello\\nWorld"?',
    "Is a\\\\nB right?",
    "Run sed s/,/\\n\\n/g on it?",
    "Build in src\\nUnit\\Debug?",
    "Is this\nab\\nCD?",
  ])("%j stays", (question) => expect(first({ question }).question).toBe(question));

  test("code, labels, previews and guesses stay", () => {
    const [text, context] = ["a\\nB", "```\\n\\nB```"];
    const { form } = readCall({ question: "Q?", context, options: [{ label: text, preview: text }], guess: "c\\nD" });
    expect(form).toMatchObject({
      context,
      questions: [{ options: [{ label: text, preview: text }], guess: { text: "c\\nD" } }],
    });
  });
});

describe("nothing of a call is dropped in silence", () => {
  test.each([
    [
      [{ question: "A?", options: ["a", { question: "B?", options: ["b"] }] }],
      /^questions\[0\]\.options holds a question/,
    ],
    [[{ question: "A?", questions: [{ question: "B?" }] }], /^questions\[0\]\.questions: a question holds/],
    [[{ question: "A?" }, { label: "a", description: "Why" }], /^questions\[1\]\.question is missing.*an option/],
    [[{ question: 'A?</question>\n<parameter name="options">["a"]' }], /markup of another field/],
  ])("%j is refused", (questions, cause) => expect(refusal({ questions })).toMatch(cause));

  test("options beside several questions are refused", () => {
    expect(refusal({ questions: ["A?", "B?"], options: ["a", "b"] })).toMatch(/^options stands beside several/);
  });

  test("JSON in a code fence, a wrapped label, and texts as lists of lines are read", () => {
    const questions = [{ question: "Q?", description: ["c", "d"], suggestions: [{ label: { text: "a" } }, "b"] }];
    const { form } = readCall({ context: ["e", "f"], questions: `\`\`\`json\n${JSON.stringify(questions)}\n\`\`\`` });
    const [question] = form.questions;
    expect([labels(question), question.detail, form.context]).toEqual([["a", "b"], "c\nd", "e\nf"]);
  });
});

describe("escapes", () => {
  const escaped = (text) =>
    text.replace(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const call = (write) => ({
    context: write("Café 👩‍💻"),
    questions: [
      {
        question: write("どの環境に配備しますか？"),
        options: [{ label: write("本番"), description: write("すぐに公開") }, { label: write("検証") }],
        guess: write("検証、安全なので"),
      },
    ],
  });

  test("a call that is escaped twice reads as the plain one, also inside a string of JSON", () => {
    const plain = readCall(call(String));
    expect(plain.form.questions[0].guess.picks).toEqual([1]);
    expect(readCall(call(escaped))).toEqual(plain);
    expect(readCall({ ...call(escaped), questions: JSON.stringify(call(escaped).questions) })).toEqual(plain);
    expect(readCall(escaped(JSON.stringify(call(String))))).toEqual(plain);
  });

  test.each([
    "Write `\\u00e9` here?",
    "Is \\u00e9 the same as é?",
    "Strip \\ufeff and \\u001b?",
    "Is \\ud83d valid alone?",
    "Open C:\\data\\u2024\\x?",
    "Match \\\\u00e9?",
  ])("%s stays", (question) => expect(first({ question }).question).toBe(question));

  test("labels that are keys are decoded", () => {
    const options = { [escaped("是")]: "Go", [escaped("否")]: "Stop" };
    expect(labels(first({ question: "Q?", options }))).toEqual(["是", "否"]);
  });

  test("code and previews stay where the rest is decoded", () => {
    const code = '```js\n"\\u00e9"\n```';
    const { form } = readCall({
      context: `caf\\u00e9\n${code}`,
      html: '<b>\\u00e9</b><script>"\\u0022"</script>',
      question: "Q?",
      options: [{ label: "\\u00e9", preview: "\\u00e9" }],
    });
    expect([form.context, form.html]).toEqual([`café\n${code}`, '<b>é</b><script>"\\u0022"</script>']);
    expect(form.questions[0].options).toEqual([{ label: "é", preview: "\\u00e9" }]);
  });
});

describe.each(["lean", "full"])("every field of the %s declaration, filled as strict providers do", (guidance) => {
  const { parameters } = declaration({ ...DEFAULTS, guidance });
  const FILLERS = {
    null: () => null,
    empty: ({ type }) => ({ string: "", array: [] })[type] ?? null,
    "empty strings": () => "",
    "blank items": (schema) =>
      schema.items ? [fill(schema.items, {}, FILLERS["blank items"])] : FILLERS.empty(schema),
  };
  function fill(schema, value, filler) {
    if (value === undefined) return filler(schema);
    if (schema.items) return value.map((item) => fill(schema.items, item, filler));
    if (!schema.properties) return value;
    const fields = Object.entries(schema.properties);
    return Object.fromEntries(fields.map(([key, field]) => [key, fill(field, value[key], filler)]));
  }

  test.each(Object.keys(FILLERS))("with %s", (name) => {
    for (const args of [
      { questions: [{ question: "Name?" }] },
      { questions: [{ question: "Store?", options: [{ label: "a" }, { label: "b (Recommended)" }] }], wait: false },
      { withdraw: "k3f9" },
    ])
      expect(readCall(fill(parameters, args, FILLERS[name]))).toEqual(readCall(args));
  });
});

describe("secrets", () => {
  test.each([{ secret: true }, { secret: "true" }, { type: "password" }, { is_secret: true }, { sensitive: true }])(
    "%j drops the guess and the options",
    (mark) => {
      const question = first({ questions: [{ question: "Key?", guess: "sk-1", options: ["sk-2"], ...mark }] });
      expect(question).toMatchObject({ secret: true, options: [], freeform: true });
      expect(JSON.stringify(question)).not.toContain("sk-");
    },
  );

  test("a call that is marked secret means its free-text questions", () => {
    const questions = [
      { question: "Key?", guess: "sk-1" },
      { question: "Region?", options: ["EU", "US"] },
    ];
    const read = readCall({ secret: true, questions }).form.questions;
    expect(read.map(({ secret, guess }) => [secret, guess])).toEqual([
      [true, undefined],
      [undefined, undefined],
    ]);
  });
});

describe("guesses", () => {
  const options = ["Go", "Go modules", "C", "C++", "v1"];
  test.each([
    ["go, since it is small", false, { picks: [0], reason: "since it is small" }],
    ["Go modules: the default", false, { picks: [1], reason: "the default" }],
    ["C++", false, { picks: [3] }],
    ["**Go** (fast)", false, { picks: [0], reason: "fast" }],
    ["Google Sheets", false, { picks: [], text: "Google Sheets" }],
    ["v1.2", false, { picks: [], text: "v1.2" }],
    ["C, C++ and Go because we know them", true, { picks: [0, 2, 3], reason: "because we know them" }],
  ])("%s", (guess, multiple, expected) => {
    expect(first({ question: "Q?", options, guess, multiple }).guess).toEqual(expected);
  });

  const STORES = ["PostgreSQL", "SQLite", "Mongo Atlas"];
  test.each([
    [STORES, "I'd go with postgresql — we run it", [0], "we run it"],
    [STORES, "My pick is **SQLite**. It needs no server.", [1], "It needs no server."],
    [STORES, "PostgreSQL, not SQLite", [0], "not SQLite"],
    [STORES, "SQLite — we can move to PostgreSQL later", [1], "we can move to PostgreSQL later"],
    [STORES, "SQLite (recommended) because PostgreSQL needs a server", [1], "because PostgreSQL needs a server"],
    [STORES, "SQLite (one call of open())", [1], "(one call of open())"],
    [STORES, "SQLite (one file), as now", [1], "(one file), as now"],
    [["Yes", "No"], "Yes. No data is lost.", [0], "No data is lost."],
    [STORES, "SQLite (Recommended), since it is small", [1], "since it is small"],
    [["本地", "对象存储"], "对象存储，因为便宜", [1], "因为便宜"],
    [["Go", "Rust"], "Go with Rust", [1], undefined],
    [["Go with the plan", "Stop"], "Go with the plan", [0], undefined],
    [["Yes", "Yes, and push", "No"], "Yes, and push, as CI is green", [1], "as CI is green"],
    [["Yes", "No"], "Yes, no risk", [0], "no risk"],
  ])("of %j, %j names one", (options, guess, picks, reason) => {
    expect(first({ question: "Q?", options, guess }).guess).toEqual({ picks, reason });
  });

  test.each([
    [["Truncate", "Archive"], "Truncate would lose the audit rows"],
    [["Truncate", "Archive"], "Truncate? Never."],
    [["Truncate", "Archive"], "Truncate (fast) loses the audit rows"],
    [["削除", "保管"], "削除（即時）は危険です"],
    [STORES, "not PostgreSQL, since it needs a server"],
    [STORES, "PostgreSQL needs a server, so SQLite"],
    [STORES, "PostgreSQL or SQLite"],
    [STORES, "PostgreSQL, SQLite or Mongo Atlas"],
    [STORES, "PostgreSQL, SQLite"],
    [STORES, "Mongo"],
    [STORES, "option 2"],
    [["Yes", "No"], "No other callers exist"],
    [["Yes", "Yes, and push"], "Yes, and push would be rash"],
    [[{ label: "Keep" }, { label: "Keep", description: "for a week" }], "Keep"],
  ])("of %j, %j names none", (options, guess) => {
    expect(first({ question: "Q?", options, guess }).guess).toEqual({ picks: [], text: guess });
  });

  test("a list of labels ticks them, unless it runs on into a sentence", () => {
    const guess = (text) => first({ question: "Q?", options: STORES, multiple: true, guess: text }).guess;
    expect(guess("PostgreSQL and SQLite, both known")).toEqual({ picks: [0, 1], reason: "both known" });
    expect(guess("PostgreSQL, not SQLite").picks).toEqual([0]);
    expect(guess("PostgreSQL: yes, SQLite: no, Mongo Atlas: yes").picks).toEqual([]);
    expect(guess("PostgreSQL (known), SQLite (small)").picks).toEqual([]);
    expect(guess("PostgreSQL, SQLite and Mongo Atlas are too slow").picks).toEqual([]);
  });

  test("whatever its words, a guess recommends an option only in a listed shape", async () => {
    const word = fc.constantFrom(..."Drop|Keep|Drop|use|not|would|so|but|or|because|Keep,|Drop.|rows|—".split("|"));
    let recommended = 0;
    await fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 6 }), (words) => {
        const written = words.join(" ");
        const { guess } = first({ question: "Q?", options: ["Drop", "Keep"], guess: written });
        if (guess.picks.length === 0) return guess.text === written;
        recommended++;
        expect(written).toMatch(RegExp(`^(use )?${["Drop", "Keep"][guess.picks[0]]}($|[,.]| —| because )`));
      }),
      { seed: 1, numRuns: 2000 },
    );
    expect(recommended).toBeGreaterThan(100);
  });

  test("two recommended options of a single choice recommend neither", () => {
    expect(first({ question: "Q?", options: ["a (Recommended)", "b (Recommended)"] }).guess).toBeUndefined();
  });

  test.each(["b（推荐）", "【推奨】b", "b (추천)", "b (recommandé)", "b (Empfohlen)", "b (рекомендуется)"])(
    "%j is recommended",
    (label) => {
      const question = first({ question: "Q?", options: ["a（不推荐）", label] });
      expect([labels(question), question.guess]).toEqual([["a（不推荐）", "b"], { picks: [1] }]);
    },
  );

  test.each([
    ["weekly stock report, since that is its title", "weekly stock report", "since that is its title"],
    ["I would go with 8080 because it is free", "8080", "because it is free"],
    ['"Late, because of rain", as it is honest', "Late, because of rain", "as it is honest"],
    ["Late because of rain"],
    ["Paris, France"],
    ["fix: retry uploads (again)"],
    ["git log --since yesterday"],
    ["Dear all,\nthe build is late because I am"],
  ])("the text of %j", (guess, text = guess, reason = undefined) => {
    expect(first({ question: "Q?", guess }).guess).toEqual({ picks: [], text, reason });
  });

  test.each([
    { options: ["a", "b ← recommended"] },
    { options: ["a", { label: "b", id: "id2" }], guess: "id2" },
    { options: ["a", "b (Recommended)"] },
    { options: ["a", { label: "b", recommended: true }] },
    { options: ["a", "b"], recommended: "b" },
    { options: ["a", { label: "b", value: "id2" }], recommended: "id2" },
  ])("%j recommends the second", (fields) => {
    const question = first({ question: "Q?", ...fields });
    expect([labels(question), question.guess]).toEqual([["a", "b"], { picks: [1] }]);
  });
});

test.each([
  [
    { question: "Q?", options: ["PG", "SQLite"], guess: "SQLite, one host" },
    { picks: [1], reason: "one host" },
  ],
  [{ question: "Q?", options: ["a", "b"], multiple: true, guess: '["a", "b"]' }, { picks: [0, 1] }],
  [{ questions: [{ question: "Q?", options: ["a", "b"] }], multiple: true, guess: "a, b" }, { picks: [0, 1] }],
  [{ question: "Q?", options: ["a", "b"], recommended: 1 }, undefined],
  [{ question: "Q?", options: [4, 8], guess: 8 }, { picks: [1] }],
])("the guess of %j", (args, guess) => {
  expect(first(args).guess).toEqual(guess);
});

test("questions that begin alike get headers that differ", () => {
  const questions = ["routes", "tests"].map((word) => `Should I delete the old API ${word}?`);
  expect(readCall({ questions }).form.questions.map(({ header }) => header)).toEqual(["…routes?", "…tests?"]);
});

describe("refusals", () => {
  const many = (count) => Array.from({ length: count }, (_, index) => `item ${index}`);

  test("the limits are exact", () => {
    expect(readCall({ questions: many(50) }).form.questions).toHaveLength(50);
    expect(refusal({ questions: many(51) })).toMatch(/questions has 51 items; the limit is 50/);
    expect(first({ question: "Q?", options: many(5000) }).options).toHaveLength(5000);
    expect(refusal({ questions: [{ question: "Q?", options: many(5001) }] })).toMatch(/questions\[0\]\.options.*5000/);
    expect(refusal({ question: "Q?", context: "é".repeat(1_100_000) })).toMatch(/2 MB/);
  });

  test("a refusal names the field and does not echo the call", () => {
    const message = refusal({ questions: [{ question: "SECRET?" }, { options: ["SECRET"] }] });
    expect(message).toMatch(/^questions\[1\]\.question is missing/);
    expect(message).not.toContain("SECRET");
  });

  test("broken JSON is never completed", () => {
    expect(refusal({ questions: '[{"question":"Q?","options":["a","b"' })).toMatch(/not valid JSON/);
  });
});

test("an option under an unknown key is read, and a catch-all in another language is not", () => {
  const options = [{ label: "Redis" }, { backend: "Memcached" }, "Sonstiges"];
  expect(readCall({ question: "Cache?", options }).form.questions[0].options).toEqual([
    { label: "Redis" },
    { label: "Memcached" },
  ]);
});

test.each([{}, { questions: [] }, { questions: [], context: "", wait: true }])(
  "%j asks nothing, and comes for answers",
  (args) => {
    expect(readCall(args)).toEqual({ wait: true });
  },
);

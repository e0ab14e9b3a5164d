import { expect, test } from "vitest";
import { parsedForm } from "../../src/hosts/pi/prose/form.ts";
import { parseProse } from "../../src/hosts/pi/prose/parse.ts";
import { MESSAGES, reading } from "../support/prose.ts";

/** The parser finds the question in these, and not its choices. */
const FREE_TEXT = ["French either-or with a space before the mark", "the choices stand in a paragraph"];

test.each(MESSAGES)("$name", (fixture) => {
  const options = FREE_TEXT.includes(fixture.name) ? { options: [] } : {};
  expect(reading(fixture)).toEqual(fixture.questions.map((question) => ({ ...question, ...options })));
  expect(parsedForm(fixture.message).form.context).toBe(fixture.message.replaceAll("\r", "").trimEnd());
});

test("descriptions and the recommendation come along", () => {
  const [{ options }] = parseProse("Which?\n\n1. **Polling** — simple\n2. Events (recommended): one-way").questions;
  expect(options).toEqual([
    { label: "Polling", description: "simple" },
    { label: "Events", description: "one-way", recommended: true },
  ]);
});

test("a topic is its question's header, and stays in the text that the model gets back", () => {
  const { form } = parsedForm("1. **Login**\n   Who may sign in?\n2. **Limits**: how many a minute?");
  expect(form.questions.map(({ header, question }) => [header, question])).toEqual([
    ["Login", "Login: Who may sign in?"],
    ["Limits", "**Limits**: how many a minute?"],
  ]);
});

test.each([
  ["I changed:\n- the parser\n- the tests\n\nWhich port should I use?", []],
  ["These ports are free:\n- 8080\n- 9090\n\nWhich port should I use?", ["8080", "9090"]],
  ["Should users be able to edit or delete their comments?", ["Yes", "No"]],
  ["Which window works, tonight or Saturday?", ["tonight", "Saturday"]],
  ["For the conflict in package.json, keep ours or theirs?", []],
  ["Which database?\nOptions: Postgres / SQLite", ["Postgres", "SQLite"]],
  ["Which level?\n**Options:** low (fast, rough), medium, or high.", ["low (fast, rough)", "medium", "high"]],
  [
    "| # | Question | Options |\n|---|---|---|\n| 1 | Which DB? | Postgres / SQLite |\n| 2 | CI? | on / off |",
    ["Postgres", "SQLite"],
  ],
  ["Next steps, pick any:\n\n- [ ] Add tests\n- [ ] Update docs", ["Add tests", "Update docs"]],
])("the choices of %j", (message, labels) => {
  expect(parseProse(message).questions[0].options.map(({ label }) => label)).toEqual(labels);
});

test.each([
  [
    "Please confirm that I can force-push. What is the tag?",
    ["Please confirm that I can force-push.", "What is the tag?"],
  ],
  [
    "What is the tag?\n\nPlease confirm that I can force-push.",
    ["What is the tag?", "Please confirm that I can force-push."],
  ],
  ["What is the tag? Also, tell me the staging URL.", ["What is the tag?", "Also, tell me the staging URL."]],
  ["Push? Let me know which branch.", ["Push?", "Let me know which branch."]],
  ["**Open questions**\n\n- Who owns it\n- The budget\n- Is it on?", ["Who owns it", "The budget", "Is it on?"]],
  ["What is the tag? Let me know.", ["What is the tag?"]],
  ["Before I go on I need:\n\n1. The staging URL\n2. A test account", ["The staging URL", "A test account"]],
])("what is asked without a question mark in %j", (message, questions) => {
  expect(parseProse(message).questions.map(({ question }) => question)).toEqual(questions);
});

test("advice that names a place is for the question with the list", () => {
  const { questions } = parseProse("Option 1: Patch\nOption 2: Fix\n\nI lean towards option 2. Which? Should I push?");
  expect(questions.map(({ guess }) => guess)).toEqual(["Fix", undefined]);
});

test("a wrapped question is whole", () => {
  expect(parseProse("Should I keep\nthe old route?").questions[0].question).toBe("Should I keep the old route?");
});

test("of a huge message the end is read, and a question before that is named", () => {
  const filler = ["[".repeat(50_000), "> ".repeat(50_000), "*a ".repeat(50_000), "- ".repeat(50_000)].join("\n\n");
  const { questions, leftOut } = parseProse(`Is it on?\n\n${filler}\n\nShould I go on?`);
  expect([leftOut, questions.map(({ question }) => question)]).toEqual([["Is it on?"], ["Should I go on?"]]);
});

test.each([
  ["Should I commit?", undefined],
  ["I wasn't sure whether the flag is needed. Commit?", /^Not in the form: “I wasn't sure/],
  ["Next I could:\n\n1. Add caching\n2. Stop\n\nWhat'll it be?", "The form may lack some choices."],
  ["1. Which port?\n2. The name of the service.", "Not in the form: “The name of the service.”."],
  ["I can patch it here or fix it upstream. Which would you like?", "The form may lack some choices."],
  ["All tests pass.", "No question was found."],
  ["A queue would do, and so would cron. Which do you prefer?", "The form may lack some choices."],
  ["I kept the cache (is it still needed?) for now. Commit?", /^Not in the form: “I kept the cache/],
  [Array.from({ length: 52 }, (_, n) => `- Keep ${n}?`).join("\n"), "Not in the form: “Keep 50?” and 1 more."],
  [`Is it on?\n${"Done.\n".repeat(2000)}Commit?`, "Not in the form: “Is it on?”."],
])("the doubt about message %#", (message, doubt) => {
  expect(parsedForm(message).doubt).toEqual(doubt instanceof RegExp ? expect.stringMatching(doubt) : doubt);
});

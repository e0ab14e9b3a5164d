// Texts that a Markdown parser would change, for the tests that nothing is lost on screen.
import * as fc from "fast-check";

/** Each must be on screen exactly so. `N` becomes a number that makes it unique. */
const WORDS =
  String.raw`wordN pkg/__initN__.py __mainN__ dist/*.jsN *.mapN **/*.tsN src/**/aN.ts ~$4N 1N~20 ~/binN <tableN> </trN> <bN>
  List<TN> a_bN_c C:\dirN\*.txt \\hostN\share &ampN; $xN$ 2*3N x[iN](y) #N @meN файлN émileN https://a.test/x_N_y a\_N`.split(
    /\s+/,
  );
const MARKS = [
  "*",
  "**",
  "_",
  "__",
  "~",
  "~~",
  "`",
  "<b>",
  "<!--",
  "-->",
  "<script>",
  "[",
  "]",
  "\\",
  "#",
  ">",
  "|",
  "-",
  "=",
];
const STARTS = [
  "",
  "",
  "",
  "# ",
  "### ",
  "- ",
  "  - ",
  "* ",
  "+ ",
  "1. ",
  "- [ ] ",
  "> ",
  "> > - ",
  "    ",
  "\t",
  "| ",
  "-",
  "+",
  "│ ",
  "[a]: ",
];
const WHOLE = ["", "", "```", "```sh", "~~~", "---", "===", "|---|---|", "@@ -1 +1 @@", "<details>", ">".repeat(30)];

const line = fc.oneof(
  { weight: 1, arbitrary: fc.constantFrom(...WHOLE).map((start) => ({ start, parts: [] })) },
  {
    weight: 3,
    arbitrary: fc.record({
      start: fc.constantFrom(...STARTS),
      parts: fc.array(fc.oneof(fc.constantFrom(...WORDS), fc.constantFrom(...WORDS), fc.constantFrom(...MARKS)), {
        minLength: 1,
        maxLength: 9,
      }),
    }),
  },
);

/** A text, and the words and paths that it holds. */
export const documents = fc.array(line, { minLength: 1, maxLength: 14, size: "max" }).map((lines) => {
  const words = [];
  const unique = (part) => (WORDS.includes(part) ? words[words.push(part.replace("N", 100 + words.length)) - 1] : part);
  return { text: lines.map(({ start, parts }) => start + parts.map(unique).join(" ")).join("\n"), words };
});

/** Texts that once changed on screen. Each of their lines must show whole, on a line of its own. */
export const AS_TYPED = {
  preview: [
    "## build\ndocker build -t app .\n## clean\nrm -rf dist/*.js build/*.map",
    "name: build\nrun: echo `date`\nshell: bash",
    "SELECT `id`\nFROM `orders`\nWHERE total > 5",
    "cd `git rev-parse --show-toplevel`\nmake all",
  ],
  context: [
    "SQLite (~$40) or PostgreSQL (~$90)",
    "10~20 or 30~40",
    "in a <table> with one <tr>",
    "a stray <b> and the rest",
    "Owner: Ann\nStatus: draft",
    "I would remove pkg/__init__.py and keep the rest.",
  ],
};

export const PLAN = `# Migrate the orders

1. Add the new table
2. Copy the rows
3. Drop the old table

\`\`\`diff
-const table = "old";
+const table = "new";
\`\`\`

| Step | Risk |
|---|---|
| Copy | low |
| Drop | high |`;

export const TEN_COLUMNS = `| A | Notes | C | D | E | F | G | H | I | J |\n${"|---".repeat(10)}|
| one | The copy takes an hour and holds no lock on the table | three | four | five | six | seven | eight | nine | ten |`;

export const numberedLines = (count) =>
  Array.from({ length: count }, (_, index) => `Entry number ${index + 1}.`).join("\n");

/** A plan's first and second round: line 3 is reworded, line 20 goes, and a last line comes. */
export const ROUNDS = [
  numberedLines(40).replace("Entry number 3.", "Drop the old table at once."),
  `${numberedLines(40).replace("Entry number 3.", "Drop the old table after a week.").replace("Entry number 20.\n", "")}\nEmail all customers.`,
];
export const ROUND_COMMENTS = [
  { from: 3, to: 3, text: "Keep it for a week" },
  { from: 20, to: 20, text: "Needed?" },
  { from: 30, to: 30, text: "Add a rollback" },
];

/** Has the person answer the request with these comments. */
export function answerWith(store, id, comments) {
  const { draft } = store.get(id);
  store.edit(id, { ...draft, comments, answers: draft.answers.map((answer) => ({ ...answer, picks: [1] })) });
  return store.submit(id, { intent: "send", via: "test" });
}

import { KEY, panelOn } from "../test/support/panel.ts";
import { formOf, memoryStore } from "../test/support/store.ts";
import { median, ms, percentile, timed } from "./figure.ts";

const ROUNDS = 15;
const [HOME, END] = ["\x1b[H", "\x1b[F"];

const planPart = (n) => [
  `## Step ${n}: move the orders of shard ${n}`,
  "",
  `Copy \`orders_${n}\` in batches, and compare the row counts before the **old table** is dropped.`,
  `- Stop the writer in src/shards/shard_${n}/writer.ts`,
  "- Switch the readers over, one region at a time",
  "",
  "```sql",
  `INSERT INTO orders SELECT * FROM orders_${n} WHERE id > $1 LIMIT 5000;`,
  "```",
  "",
];
const codePart = (n) => [
  `/** Moves shard ${n}. */`,
  `export async function move${n}(db: Database): Promise<number> {`,
  "  let moved = 0;",
  `  for await (const rows of db.batches("orders_${n}", 5000)) {`,
  '    await db.insert("orders", rows);',
  "    moved += rows.length;",
  "  }",
  "  return moved;",
  "}",
  "",
];
const text = (part, lines) =>
  Array.from({ length: lines / 10 }, (_, n) => part(n))
    .flat()
    .join("\n");

const KEYS = [
  ...Array(60).fill(KEY.down),
  ...Array(10).fill(" "),
  END,
  ...Array(60).fill(KEY.up),
  HOME,
  KEY.shiftDown,
  KEY.ctrlN,
  ..."Keep it for a week",
  KEY.enter,
];

function round(contextFile, context) {
  const { store } = memoryStore();
  const { id } = store.add({ ...formOf({ question: "Go ahead?", options: ["Yes", "No"] }), context, contextFile });
  const { panel, tui } = panelOn(store, id, { columns: 120, rows: 40 });
  tui.addChild(panel);
  tui.renderNow();
  const press = (key) =>
    timed(() => {
      panel.handleInput(key);
      tui.renderNow();
    });
  const times = { open: [press(KEY.ctrlO)], key: KEYS.map(press), search: [..."/orders_987"].map(press) };
  if (!panel.render(120).join().includes("1 of ")) throw new Error("The search found nothing.");
  return times;
}

function fileFigures(name, path, context) {
  const rounds = Array.from({ length: ROUNDS }, () => round(path, context));
  return [
    ["open", "Opening the reader", 100],
    ["key", "A key in the reader", 8],
    ["search", "A key of a search", 50],
  ].map(([part, what, limit]) => {
    const times = rounds.flatMap((each) => each[part]);
    return {
      what: `${what}, 10,000 lines of ${name}: median, 99th percentile`,
      value: `${ms(median(times))}, ${ms(percentile(times, 0.99))}`,
      target: `under ${limit} ms`,
      met: percentile(times, 0.99) < limit,
    };
  });
}

/** The time from a second round's arrival until the reader shows its changes. */
function secondRound(old, context) {
  const { store } = memoryStore();
  const form = { ...formOf({ question: "Go ahead?" }), context, lastRound: { id: "r0", context: old, comments: [] } };
  const { panel, tui, screen } = panelOn(store, store.add(form).id, { columns: 120, rows: 40 });
  tui.addChild(panel);
  const time = timed(() => {
    tui.renderNow();
    panel.handleInput(KEY.ctrlO);
    tui.renderNow();
  });
  if (!screen().includes("Since you read it")) throw new Error("The reader shows no second round.");
  return time;
}

function roundFigures() {
  const [plan, largest] = [text(planPart, 10_000), text(planPart, 60_000)];
  return [
    ["100 changes in 10,000 lines", plan, plan.replace(/shard \d*7:?$/gm, "$& first"), 200],
    ["two wholly different texts of 2 MB", largest, text(codePart, 80_000), 1000],
    ["a text of 2 MB and its lines in reverse", largest, largest.split("\n").reverse().join("\n"), 1000],
  ].map(([what, old, now, limit]) => {
    const times = Array.from({ length: 5 }, () => secondRound(old, now));
    return {
      what: `Opening the reader on ${what}: median, slowest`,
      value: `${ms(median(times))}, ${ms(Math.max(...times))}`,
      target: `under ${limit} ms`,
      met: Math.max(...times) < limit,
    };
  });
}

export function readerFigures() {
  return [
    ...fileFigures("Markdown", "plan.md", text(planPart, 10_000)),
    ...fileFigures("TypeScript", "move.ts", text(codePart, 10_000)),
    ...roundFigures(),
  ];
}

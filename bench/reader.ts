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

export function readerFigures() {
  return [
    ...fileFigures("Markdown", "plan.md", text(planPart, 10_000)),
    ...fileFigures("TypeScript", "move.ts", text(codePart, 10_000)),
  ];
}

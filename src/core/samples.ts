// One call of every kind, for /ask-debug, the demo, the screenshots and the tests.
import { fence } from "./document/fence.ts";

const LEDGER_CONTEXT = `The ledger takes about **40 writes a second** at peak, all from one service.

| Store | Write latency | Backups | Runs as |
|---|---|---|---|
| SQLite | 0.4 ms | copy one file | a library |
| PostgreSQL | 2.1 ms | \`pg_dump\`, WAL archive | a server |
| Event log | 0.2 ms | replay segments | a library |

${fence("flowchart LR\n  API --> Queue --> Ledger\n  Ledger --> Store[(Store)]\n  Ledger --> Reports", "mermaid")}`;

const SQLITE_DIFF = `--- a/src/ledger/store.ts
+++ b/src/ledger/store.ts
@@ -1,17 +1,21 @@
-import { readFile, writeFile } from "node:fs/promises";
+import { DatabaseSync } from "node:sqlite";
 import type { Entry } from "./entry.ts";
 
 export class Store {
-  constructor(private path: string) {}
+  readonly #db: DatabaseSync;
+
+  constructor(path: string) {
+    this.#db = new DatabaseSync(path);
+    this.#db.exec("PRAGMA journal_mode = WAL");
+  }
 
-  async append(entry: Entry) {
-    const all = await this.read();
-    all.push(entry);
-    await writeFile(this.path, JSON.stringify(all));
+  append(entry: Entry) {
+    this.#db
+      .prepare("INSERT INTO entries VALUES (?, ?)")
+      .run(entry.account, entry.cents);
   }
 
-  async read(): Promise<Entry[]> {
+  read(): Entry[] {
+    return this.#db.prepare("SELECT * FROM entries").all();
   }`;

const STORE = {
  header: "Store",
  question: "Where should the ledger keep its entries?",
  guess: "SQLite, since one host does all the writing",
  options: [
    {
      label: "SQLite",
      description: "One file beside the service, in **WAL mode**. Nothing to run, but only one host can write.",
      preview: SQLITE_DIFF,
    },
    {
      label: "PostgreSQL",
      description: "A server to operate, and in return replicas, row locks and `LISTEN` for live reports.",
      preview: fence(
        "CREATE TABLE entries (\n  id      bigserial PRIMARY KEY,\n  account text      NOT NULL,\n  cents   bigint    NOT NULL\n);",
        "sql",
      ),
    },
    {
      label: "Event log",
      description: "Append-only segments. The fastest to write, but every report needs a projection of its own.",
      preview: "flowchart TD\n  Ledger --> Log\n  Log --> Balances\n  Log --> Audit",
    },
  ],
};

const CHECKS = {
  header: "Checks",
  question: "Which checks should run before each release?",
  multiple: true,
  guess: "Unit tests and Migration dry run, as both take under a minute",
  options: [
    { label: "Unit tests", description: "About 20 seconds." },
    { label: "Migration dry run", description: "Against a copy of last night's backup." },
    { label: "Load test", description: "Ten minutes at twice the peak rate." },
    { label: "Balance audit", description: "Recomputes every account from its entries." },
  ],
};

const ROLLOUT = {
  header: "Rollout",
  question: "How should existing data move over?",
  required: true,
  options: [
    { label: "All at once", description: "Stop writes for about four minutes, import, and switch." },
    {
      label: "Write to both",
      description: "No downtime. Both stores take writes for a week, and a job compares them.",
    },
  ],
};

const NAME = { header: "Name", question: "What should the new package be called?", guess: "ledger-store" };

const MODULES = ["accounts", "audit", "billing", "exports", "ledger", "reports"];
const FILES = MODULES.flatMap((folder) =>
  ["index", "model", "routes", "store"].map((file) => `src/${folder}/${file}.ts`),
);

const CHARTS = `<div id="numbers"></div><div id="latency"></div><div id="tradeoffs"></div>
<script>
pi.metrics("#numbers", [
  { label: "Peak writes", value: "40/s", change: "+12%", trend: "up" },
  { label: "Entries", value: "3.2 M" },
  { label: "Failed writes", value: "0.02%", change: "-0.01%", trend: "down" },
]);
pi.barChart("#latency", [
  { label: "SQLite", value: 0.4 }, { label: "PostgreSQL", value: 2.1 }, { label: "Event log", value: 0.2 },
], { title: "Write latency (ms)", highlightIndex: 0, showValues: true });
pi.prosCons("#tradeoffs", ["Nothing to operate", "Backups are one file"], ["One writing host"], { title: "SQLite" });
</script>`;

const PLAN = `# Move the ledger to SQLite

1. Create \`ledger.db\` beside the service, in WAL mode.
2. Import \`entries.json\` in one transaction.
3. Recompute every balance, and compare it with the old one.
4. Switch \`Store\` over, behind the \`LEDGER_SQLITE\` flag.
5. Delete \`entries.json\` and its backups.

## If it goes wrong

Turn the flag off. Entries written since the switch are exported again by \`scripts/export.ts\`.`;

const PLAIN_STORE = { ...STORE, options: STORE.options.map(({ label, description }) => ({ label, description })) };

export const SAMPLES = {
  single: { about: "One choice, with a guess", call: { questions: [PLAIN_STORE] } },
  multi: { about: "Several choices", call: { questions: [CHECKS] } },
  text: { about: "Free text", call: { questions: [{ question: "What should the release notes lead with?" }] } },
  search: {
    about: "A long list to search",
    call: { questions: [{ header: "File", question: "Which file should I start with?", options: FILES }] },
  },
  preview: { about: "Options with a diff, code and a diagram", call: { questions: [STORE] } },
  "readable-context": {
    about: "Context with a table and a diagram",
    call: { context: LEDGER_CONTEXT, questions: [PLAIN_STORE] },
  },
  "kitchen-sink": {
    about: "A four-question design decision",
    call: { title: "Ledger storage", context: LEDGER_CONTEXT, questions: [STORE, CHECKS, ROLLOUT, NAME] },
  },
  plan: {
    about: "A plan to comment on",
    call: {
      context: PLAN,
      questions: [{ header: "Plan", question: "May I do this?", options: ["Go ahead", "Revise it first"] }],
    },
  },
  secret: {
    about: "A value that the model never sees",
    call: { questions: [{ header: "API key", question: "What is the payment service's API key?", secret: true }] },
  },
  "html-decision": { about: "Charts in the window", call: { html: CHARTS, questions: [PLAIN_STORE] } },
} satisfies Record<string, { about: string; call: object }>;

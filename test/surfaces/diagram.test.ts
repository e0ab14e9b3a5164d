// A diagram in the terminal says what its source says, or the source shows.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { drawDiagram } from "../../src/ui/terminal/markdown/code.ts";

const look = { theme: { fg: (_color, text) => text } };
const drawn = (source) =>
  drawDiagram(look, { lines: source.split("\n").map((text, line) => ({ text, line })) }, 200)
    .map(({ text }) => text)
    .join("\n");

test.each([
  "graph TD\nA[Start] --> B{Is it ok?}\nB -->|Yes| C([Ship it (now)])\nB -- No --> D[Fix<br/>again]",
  "---\ntitle: Flow\n---\ngraph TD\nA-->B\nB-->C\nA-->C\nstyle A fill:#f00",
  "graph LR\nA[日本]-->B;\nB -.-> C\nC ==> D\nD --- E\nE <--> F\nF -. maybe .-> A",
  "graph TD\nA --> B & C & D\nB & C & D --> E\nE --> E",
  "graph TD\nsubgraph one [First]\na1-->a2\nend\nsubgraph two\nb1-->b2\nend",
  "stateDiagram-v2\n[*] --> Idle\nIdle --> Running : start\nRunning --> [*]",
  "classDiagram\nAnimal <|-- Dog\nAnimal <|-- Cat\nclass Dog {\n+String name\n+bark() void\n}",
  "erDiagram\nCUSTOMER ||--o{ ORDER : places\nORDER ||--|{ LINE-ITEM : contains",
  "sequenceDiagram\nparticipant A as Alice\nA->>+B: Hello\nalt is ok\nB-->>-A: Fine\nelse bad\nB--xA: No\nend",
  'pie title Pets\n"Dogs": 3.50\n"Cats": 4',
  "mindmap\n  root((Plan))\n    One\n    Two",
])("%j is drawn", (source) => expect(drawn(source)).not.toContain("not drawn"));

test.each([
  ["graph TB\na -->|orders| e\na -->|pays| d\nc -->|restocks| e\nd -->|confirms| e\nb -->|refunds| e", "a label"],
  ["graph TB\nsubgraph app [Shop]\nweb\ndb\nend\nu -->|browses| web\nweb -->|queries| db\nk -->|purges| db", "a label"],
  ["stateDiagram-v2\nA --> B\nnote right of B : retried twice", "a label"],
  ["graph TB\nsubgraph app\nweb --> db\nend\ncron --> db", "an arrow"],
  ["graph TB\na --> b\nsubgraph app\nb\nc\nend", "a node"],
  ["stateDiagram-v2\nA --> C\nA --> D\nB --> D", "an arrow"],
  ["graph TD\nA -->|only if paid| C\nB --> C", "an arrow"],
  ["graph TD\nA[Worker] --> P[Queue]\nB[Worker] --> Q[Queue]\nA --> Q", "an arrow"],
  ["graph TD\nA --x C\nB --> C", "an arrow"],
  ["graph LR\nA -.-> B\nA --> B", "an arrow"],
  ["classDiagram\nCar *-- Wheel\nCar o-- Driver", "an arrow"],
  ["sequenceDiagram\nA<<->>B: sync", "a line"],
  ["timeline\nMonday : Deploy at 10:30", "a line"],
])("%j shows as its source, for %s", (source, cause) => {
  expect(drawn(source)).toMatch(RegExp(`^Diagram not drawn: ${cause}`));
  expect(drawn(source)).toContain(source);
});

test("a dotted arrow between two others keeps its dots", () => {
  expect(drawn("graph TD\nA --> B\nA -.-> C\nA --> D")).toMatch(/╌▶│ C/);
});

test("a drawn diagram has every label of its source", async () => {
  const node = fc.integer({ min: 0, max: 5 });
  const edges = fc.array(fc.tuple(node, node, fc.boolean()), { minLength: 1, maxLength: 6 });
  let count = 0;
  await fc.assert(
    fc.property(fc.constantFrom("TD", "LR", "BT", "RL"), edges, (way, edges) => {
      const lines = edges.map(([a, b, has], n) => `n${a}[Box${a}] -->${has ? `|does ${n}x|` : ""} n${b}[Box${b}]`);
      const art = drawn(`graph ${way}\n${lines.join("\n")}`);
      if (art.includes("not drawn")) return;
      count++;
      for (const label of lines.join().match(/Box\d|does \dx/g)) expect(art).toContain(label);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(count).toBeGreaterThan(100);
});

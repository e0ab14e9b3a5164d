import { expect, test } from "vitest";
import { endsByAsking, formForMessage, isReplyBox } from "../../src/core/prose/index.ts";
import { MESSAGES, verdict } from "../support/prose.ts";

test.each(MESSAGES)("no wrong form: $name", (fixture) => {
  expect(verdict(fixture)).not.toBe("wrong");
  expect(formForMessage(fixture.message).context).toBe(fixture.message.replaceAll("\r", "").trimEnd());
});

test.each([
  "numbered after the question",
  "pros under each option",
  "two decisions with letters",
  "a colon inside code",
  "options with code between",
])("options are offered: %s", (name) => {
  expect(verdict(MESSAGES.find((each) => each.name === name))).toBe("options");
});

test("descriptions and the recommendation come along", () => {
  const [question] = formForMessage(
    "Which one should I use?\n\n1. **Polling** — simple\n2. Events (recommended): one-way",
  ).questions;
  expect(question).toMatchObject({
    options: [
      { label: "Polling", description: "simple" },
      { label: "Events", description: "one-way" },
    ],
    guess: { picks: [1] },
  });
});

test.each([
  "The cache never expires. Shall I patch it today, or file a ticket? The patch has to either:\n1. Add a timer to each entry\n2. Sweep the table nightly",
  "On the spacing question — the gallery already does this:\n\n- **Phone:** one tile a row\n- **Tablet:** two tiles a row\n\nI will copy that. Shall I start?",
  "## What Do We Know?\n\n**Certain:**\n- The job ended at noon.\n\n## Do We Need a Lock?\n\nProbably not, since one worker runs.\n\nShould I drop the lock?",
  "Want me to check whether the proxy or any plugin is causing this?",
  "Two things:\n\n1. What should happen to old drafts?\n- delete, archive, or leave in place?\n\n2. How strict should the check be?\n- warn only, or block the merge?",
  "What should the flag be called?\n\n| Option | Description |\n|---|---|\n| **A. quiet** | Short |\n| **B. no-output** | Explicit |\n\nI recommend **Option A** because:\n- it matches the others\n\nWhich name do you prefer?",
  "Why do you want a rewrite — is it one of those, or something else?",
  "Should I merge now, or first fix the leftovers (typos, `close()`)?",
  "Which database should I use?\n\n- We need joins\n- The budget is small",
  "Which port should I use?\n\n1. I updated the config\n2. I ran the tests",
  "Plan:\n1. Add an index (recommended)\n2. Vacuum\n\nWhich one should I skip?",
  "Which one?\n\n- Redis (recommended)\n- Memcached\n\nDone so far:\n\n- Added the tests\n- Fixed the lint",
  "Done so far:\n- Added the tests\n\nFor the cache:\n- Redis (recommended)\n- Memcached\n\nWhich do you prefer?",
  "Which one?\n\n1. Red\n2. Green\n\nOr even:\n\n4. Blue",
  "Which environment do you mean?\n\n- I only see an example file\n- There is no deploy config",
  "Which data do you want exported?\n\n- Users\n- Orders",
  "Which test files should I delete?\n\n1. a.test.ts\n2. b.test.ts",
  "Which order do you want them in?\n\n1. Auth\n2. Billing",
  "What do you want in the report?\n\na) Totals\nb) Trends",
  "Who should be notified?\n\nA. The owner\nB. Admins",
  "Does this plan look right?\n\nA. Back up the table (recommended)\nB. Run the migration",
  "需要启用哪些功能？\n\nA. 搜索（推荐）\nB. 导出",
  "Which approach do you prefer?\n\n1. Patch it\n2. Rewrite it\nOr I can leave it as it is.",
  "I tried:\na) pinning\nb) patching\nNeither worked, so we can fork or wait. Which do you prefer?",
  "Which time do you prefer?\n\n1. Mon - Wed\n2. Mon - Fri",
  "Which title do you prefer?\n\n1. fix: handle empty carts\n2. chore: tidy the cart",
  Array.from({ length: 51 }, (_, n) => `Which one${n}?\n- a\n- b`).join("\n\n"),
])("message %# gets a reply box", (message) => {
  expect(isReplyBox(formForMessage(message))).toBe(true);
});

test.each([
  ["Done. Should I commit? It is a small change.", true],
  ["**どちらにしますか？**", true],
  ["Two things:\n\n1. Which port?\n2. Which host?\n\nThen I can finish.", true],
  ["Done.\n\nShall I delete these?\n\n- a.ts\n- b.ts", true],
  ["Both are ready. Let me know which you prefer.", true],
  ["Done. Let me know if you need more.", false],
  ["Why did it fail? The key was stale. I renewed it.", false],
  ["Is it on?\n\nIt is.\n\nAll tests pass.", false],
  ["## What changed?\n\nThe scheduler.", false],
  ["See https://example.com/pulls?id=12 and `a?.b`.\n\n```\nGo on?\n```", false],
  ["", false],
])("%j ends by asking: %s", (message, asks) => {
  expect(endsByAsking(message)).toBe(asks);
});

// Random input for each of our readers, and what must hold for all of it. Each check throws.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import * as v from "valibot";
import { UnreadableCall } from "../../src/core/call/fields.ts";
import { readCall } from "../../src/core/call/read.ts";
import { formForMessage, isReplyBox } from "../../src/core/prose/index.ts";
import { FormSchema } from "../../src/core/types.ts";
import { checkInboxFile, inboxFiles } from "./fuzz-inbox.ts";
import { texts } from "./fuzz-json.ts";
import { checkLinkMessage, linkMessages } from "./fuzz-link.ts";
import { checkPageMessages, pageMessages } from "./fuzz-page.ts";
import { MESSAGES } from "./prose.ts";

const CALLS = JSON.parse(readFileSync(new URL("../fixtures/calls.json", import.meta.url), "utf8"));
const KEYS =
  "arguments questions question options label guess type multiple header tab title description context html recommended value choice preview secret withdraw 0 1 __proto__";
const CALL_WORDS =
  'Q?¦multi¦yesno¦["a"]¦{"¦<suggest>¦</suggest>¦<code>¦\\u3069¦\\ud83d¦\\u001b¦\\n¦ | ¦;¦\\¦@a.md¦\x1b]0;x\x07¦\x9b2J¦ and ¦ because ¦I would go with ¦Other¦(Recommended)';
const PROSE_WORDS =
  "Which one?¦Should I ¦ or ¦Or ¦Option A: ¦**Q1** ¦Questions:\n¦I recommend ¦➡️ ¦(recommended)¦Let me know ¦I can ¦any ¦what ";

function calls(size) {
  const text = texts(CALL_WORDS, [], 0);
  if (size) {
    const long = texts(CALL_WORDS, [], size);
    const many = fc.tuple(text, text).map(([a, b]) => Array.from({ length: 5000 }, (_, n) => `${a}${n}${b}`));
    const plain = { question: "Q?", options: ["a", "b"], multiple: true };
    return fc.oneof(
      fc.tuple(fc.constantFrom(...KEYS.split(" ")), long).map(([key, value]) => ({ ...plain, [key]: value })),
      long.map((label) => ({ ...plain, options: [label], guess: "a" })),
      many.map((options) => ({ ...plain, options, guess: options.join(", ") })),
    );
  }
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.oneof({ weight: 4, arbitrary: text }, fc.constantFrom(3, true, false, null)),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...KEYS.split(" ")), tie("value"), { maxKeys: 5 }),
      tie("value").map((inner) => JSON.stringify(inner)),
    ),
  }));
  const question = fc.record({ question: text, options: fc.array(text), guess: text, multiple: fc.boolean() });
  const changed = fc
    .tuple(fc.constantFrom(...CALLS), fc.constantFrom(...KEYS.split(" ")), value)
    .map(([{ args }, key, other]) => ({ ...args, [key]: other }));
  return fc.oneof(value, question, changed);
}

/** A call is left as it was, and gives a sound form or a short refusal. Returns whether it gave a form. */
function checkCall(args) {
  const before = JSON.stringify(args);
  let form = null;
  try {
    ({ form } = readCall(args));
  } catch (error) {
    if (!(error instanceof UnreadableCall) || error.message.length > 400) throw error;
  }
  assert.ok(JSON.stringify(args) === before, "the call was changed");
  if (!form) return false;
  v.parse(FormSchema, form);
  for (const { question, header, options } of form.questions)
    assert.ok(
      [question, header, ...options.map(({ label }) => label)].every((text) => text.trim()),
      "a text is blank",
    );
  return true;
}

const PLANTED = "Is the zebra fed?";

function messages(size) {
  const text = texts(
    PROSE_WORDS,
    size ? [] : [fc.constantFrom(...MESSAGES.map(({ message }) => `${message}\n`))],
    size,
  );
  const place = fc.constantFrom(
    "",
    "- ",
    "2. ",
    "b) ",
    "### ",
    "> ",
    "Done. ",
    "**Topic**: ",
    "Option B: ",
    "(a) x (b) y. ",
  );
  return fc
    .tuple(text, place, size ? fc.constant("") : text)
    .map(([a, start, b]) => `${a}\n\n${start}${PLANTED}\n${b}`);
}

/** A message gives a sound form, whose options leave no question out. Returns whether one was sought. */
function checkMessage(message) {
  const form = formForMessage(message);
  v.parse(FormSchema, form);
  // Code asks nothing, and an escape sequence can swallow text.
  if (/```|~~~|[^\P{Cc}\n\r\t]/u.test(message.slice(0, message.indexOf(PLANTED)))) return false;
  assert.ok(isReplyBox(form) || JSON.stringify(form.questions).includes("zebra"), "a question was dropped");
  return true;
}

/**
 * `inputs(size)` are small and varied without a size, and about that long with one. `check` says whether the input got
 * past the reader's refusals. `count` is how many small ones the benchmark tries.
 */
export const READERS = {
  "Call reader": { inputs: calls, check: checkCall, count: 50_000 },
  "Prose parser": { inputs: messages, check: checkMessage, count: 50_000 },
  "Inbox files": { inputs: inboxFiles, check: checkInboxFile, count: 10_000 },
  "A link's messages": { inputs: linkMessages, check: checkLinkMessage, count: 10_000 },
  "The page's messages": { inputs: pageMessages, check: checkPageMessages, count: 10_000 },
};

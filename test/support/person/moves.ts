// Random requests, and random things for a person to do with them.
import * as fc from "fast-check";

const SHORT = ["Keep", "Drop", "Archive"];
const LONG = "auth-api auth-db billing cache Java JavaScript queue-12 queue-13 search mail media admin".split(" ");
const TEXTS = ["none of these", "Java", "auth", "auth db", "queue", "13", "2 replicas", "x", "mail ", "Keep"];

const sometimes = fc.constantFrom(false, false, false, true);

const question = fc
  .record({
    options: fc.constantFrom(SHORT, SHORT, LONG, LONG, []),
    multiple: fc.boolean(),
    required: sometimes,
    isClosed: sometimes,
    guess: fc.constantFrom("none", "one", "one", "two"),
  })
  .map(({ options, multiple, required, isClosed, guess }) => {
    const guesses = { none: [], one: options.slice(1, 2), two: options.slice(0, multiple ? 2 : 1) }[guess];
    if (options.length === 0) return { required, ...(guess !== "none" && { guess: "ledger" }) };
    return {
      options,
      multiple,
      required,
      allowFreeform: !isClosed,
      ...(guesses.length > 0 && { guess: guesses.join(", ") }),
    };
  });

export function calls(sizes = [1, 1, 2, 3]) {
  return fc
    .constantFrom(...sizes)
    .chain((size) => fc.array(question, { minLength: size, maxLength: size }))
    .map((questions) => ({ questions: questions.map((each, q) => ({ question: `Question ${q + 1}?`, ...each })) }));
}

const weighted = (table) => fc.oneof(...table.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const key = (...names) => fc.record({ key: fc.constantFrom(...names) });
const text = fc.constantFrom(...TEXTS);
const pick = fc.record({ click: fc.constant("option"), nth: fc.nat(11) });

const entering = fc.oneof(pick, fc.record({ type: text }));

/** Keys that the panel and the page both have. */
export const commonMove = weighted([
  [5, key("up", "down", "down")],
  [3, key("enter")],
  [2, key("space", "backspace")],
  [1, key("note", "askBack")],
  [3, fc.record({ type: fc.constantFrom("1", "2", "3", "２") })],
  [4, fc.record({ type: text })],
  [1, fc.constant({ pause: 2000 })],
]);

export const anyMove = weighted([
  [16, commonMove],
  [3, key("left", "right", "tab", "shiftTab", "escape", "selectAll")],
  [1, fc.record({ paste: fc.oneof(text, fc.constant("two\nlines")) })],
  [4, pick],
  [3, fc.record({ click: fc.constantFrom("own", "skip", "search", "clear"), nth: fc.nat(2) })],
  [1, fc.record({ send: fc.constantFrom("button", "key") })],
  [1, fc.constant({ reload: true })],
  [2, fc.constant({ switchSurface: true })],
  [1, fc.record({ askAgain: fc.constantFrom("same", "reworded") })],
]);

/** The page goes offline, the person works in both places, and the page returns. */
export const apart = fc
  .tuple(
    ...[3, 4, 4, 3].map((maxLength) => fc.array(fc.oneof(entering, entering, anyMove), { maxLength, size: "max" })),
  )
  .map(([before, here, there, after]) => {
    const [network, surface] = [{ changeNetwork: true }, { switchSurface: true }];
    return [...before, network, ...here, surface, ...there, surface, network, ...after];
  });

/** What a person means to do with the first question. Each surface has its own way. */
export const choice = weighted([
  [3, fc.record({ choose: fc.nat(2) })],
  [2, fc.record({ write: text })],
  [1, fc.constant({ skip: true })],
  [1, fc.record({ note: text })],
]);

export function sequences(move, maxLength = 14) {
  return fc.array(move, { minLength: 2, maxLength, size: "max" });
}

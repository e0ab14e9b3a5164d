import { expect, test } from "vitest";
import { readCall } from "../../src/core/call/read.ts";
import { readWrittenAnswer } from "../../src/core/written.ts";
import { parseJsonAsWritten } from "../../src/hosts/shared/json-text.ts";

const read = (options, written, multiple = false) =>
  readWrittenAnswer(readCall({ question: "Q?", options, multiple }).form.questions[0], written);
const REPLICAS = ["2 replicas", "5 replicas"];
const TEAMS = ["Sales, north and south", "Legal", "Support"];
const PAIRS = ["Sales", "Legal", "Sales, Legal"];

test.each([
  [REPLICAS, "#2", false, [1]],
  [REPLICAS, "1", false, [0]],
  [REPLICAS, "2 replicas", false, [0]],
  [["Phase 1", "Phase 2"], 2, false, [1]],
  [["4", "2", "1"], "1", false, [2]],
  [TEAMS, "Sales, north and south, Legal", true, [0, 1]],
  [TEAMS, "3; sales, north and south,", true, [0, 2]],
  [PAIRS, "Sales, Legal", false, [2]],
  [PAIRS, ["Sales, Legal"], true, [2]],
  [PAIRS, "#1,#2", true, [0, 1]],
  [["Deploy", "Don’t deploy"], "don't deploy", false, [1]],
  [["Delete it", "No, keep it"], false, false, [1]],
  [["Yes please", "No thanks"], false, false, [1]],
])("of %j, %j is one reading", (options, written, multiple, picks) => {
  expect(read(options, written, multiple)).toMatchObject({ picks, text: "" });
});

test.each([
  [REPLICAS, "2", false, '“2” can mean “5 replicas” (write "#2") or “2 replicas” (write "#1")'],
  [["v2", "v1"], 1, false, '“v2” (write "#1") or “v1” (write "#2")'],
  [["2.0 GB", "4.0 GB"], "2", false, '“4.0 GB” (write "#2") or “2.0 GB” (write "#1")'],
  [["02:00", "04:00"], 2, false, '“04:00” (write "#2") or “02:00” (write "#1")'],
  [["PR #3", "PR #7", "PR #1"], "#3", false, "“PR #1” (write it out) or “PR #3” (write it out)"],
  [REPLICAS, "1, 2", true, "can mean"],
  [PAIRS, "Sales, Legal", true, '“Sales, Legal” (write "#3") or “Sales” and “Legal” (write "#1,#2")'],
])("of %j, %j is refused with both readings", (options, written, multiple, message) => {
  expect(() => read(options, written, multiple)).toThrow(message);
});

test("false is not an option that only begins with the word no", () => {
  expect(() => read(["Keep it", "No backup, delete now"], false)).toThrow("none of the 2 options");
});

test("a sentence that starts with a number is text", () => {
  expect(read(REPLICAS, "2, but only at night")).toMatchObject({ picks: [], text: "2, but only at night" });
});

test("a number in a file is read from its characters", async () => {
  const { a, b } = await parseJsonAsWritten('{"a": 3.10, /* 1.0 */ "b": [2, 12345678901234567890, 1e3,],}');
  expect(read(["3.1", "3.10"], a).picks).toEqual([1]);
  expect(b).toEqual([2, "12345678901234567890", "1e3"]);
});

import { expect, test } from "vitest";
import { readCall } from "../../src/core/call/read.ts";
import { emptyDraft, withAnswer } from "../../src/core/draft.ts";
import { typedTexts } from "../../src/ui/web/page/net/ending.ts";

test("the page of a request that is gone also shows the text that a merge had set aside", () => {
  const draft = withAnswer(emptyDraft(readCall({ question: "Which name?" }).form), 0, { text: "ledger" });
  const unmerged = [{ part: "note", text: "Keep it short" }];
  expect(typedTexts({ ...draft, unmerged })).toEqual(["ledger", "Keep it short"]);
});

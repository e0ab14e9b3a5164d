import { expect, test } from "vitest";
import { numberedLines } from "../support/documents.ts";
import { prompted } from "../support/pi.ts";

test.each(["fullscreen", "regular"])(
  "the reader gets its keys in %s mode, and the model the comment",
  async (tuiMode) => {
    const call = { context: numberedLines(300), questions: [{ question: "Go ahead?", options: ["Yes", "No"] }] };
    const { box, terminal } = await prompted({ script: [{ ask: call }], settings: { tuiMode } });
    await terminal.panel("Go ahead?");
    terminal.press("C-o", "End");
    await expect.poll(() => terminal.screen()).toContain("Line 300 of 300");
    terminal.press("Home");
    terminal.type("/number 120");
    terminal.press("Enter", "S-Down", "C-n");
    terminal.type("Keep these");
    terminal.press("Enter");
    await expect.poll(() => terminal.screen()).toContain("Lines 120-121: Keep these");
    terminal.press("C-o", "Enter");
    const [{ comments }] = await box.results(2);
    const quote = "Entry number 120.\nEntry number 121.";
    expect(comments).toEqual([{ on: "context", lines: "120-121", quote, text: "Keep these" }]);
  },
);

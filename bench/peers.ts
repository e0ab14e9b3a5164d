// Tokens and keys, beside other ask tools in real Pi.
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, Sandbox, textOf } from "../test/support/sandbox.ts";
import { addedTokens } from "../test/support/tokens.ts";
import { tools } from "./tools.ts";

/** Presses the given keys, then Enter until the model has the answer. Counts them all. */
async function keysFor({ path, tool, question }, count, keys = [], text = "") {
  const questions = Array.from({ length: count }, (_, n) => question(`Question ${n}?`, n));
  const box = new Sandbox({ packages: [path], script: [{ tool, args: { questions } }] });
  try {
    const terminal = await box.terminal({ rows: 40 });
    await terminal.say("go");
    await terminal.sees("Gamma");
    await sleep(500);
    for (const key of keys) terminal.press(key);
    await sleep(200);
    if (text) terminal.type(text);
    let pressed = keys.length;
    for (; box.requests().length < 2 && pressed < 20; pressed++) {
      terminal.press("Enter");
      await sleep(700);
    }
    const result = textOf((await box.request(2)).at(-1));
    if (result.split(text || "Alpha").length <= count) throw new Error(`${tool} gave another answer: ${result}`);
    return pressed;
  } finally {
    box.dispose();
  }
}

export async function peerFigures() {
  const figures = [];
  for (const tool of tools()) {
    const tokens = await addedTokens({ packages: [tool.path] });
    const keys = [await keysFor(tool, 1), await keysFor(tool, 4, tool.all), await keysFor(tool, 1, tool.own, "Delta")];
    figures.push({
      what: `${tool.name}: tokens; keys for one guess, four guesses, an own answer`,
      value: `${tokens}; ${keys.join(", ")}`,
      ...(tool.path === ROOT && { target: "200; 1, 2, 1", met: tokens <= 200 && keys.join() === "1,2,1" }),
    });
  }
  const full = await addedTokens({ packages: [ROOT], ask: { guidance: "full" } });
  return [...figures, { what: "pi-ask-anywhere with full guidance: tokens", value: String(full) }];
}

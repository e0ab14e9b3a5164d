import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { processName } from "../../src/system/process.ts";
import { prompted } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

const PROSE = "Which cache should I use?\n\n1. Redis — shared\n2. Memory — simplest";

describe("/ask", () => {
  async function asked(options = {}, text = PROSE) {
    const { box, terminal } = await prompted({ ...options, script: [{ text }, ...(options.script ?? [])] });
    await terminal.sees(text.slice(-8));
    await terminal.say("/ask");
    return { box, terminal };
  }

  test("parses the last message with no model, and sends the answer as a user message", async () => {
    const { box, terminal } = await asked();
    await terminal.panel("→ 1. Redis");
    terminal.type("2\r");
    const message = (await box.request(2)).at(-1);
    expect([message.role, textOf(message)]).toEqual(["user", "Which cache should I use?\n→ Memory"]);
  });

  test("falls back to free text, with the message as context, and sends just that text", async () => {
    const { box, terminal } = await asked({}, "All tests pass.");
    expect(await terminal.panel("What is your reply?")).toMatch(/What is your reply\?\s+All tests pass\./);
    terminal.type("ship it\r");
    expect(textOf((await box.request(2)).at(-1))).toBe("ship it");
  });

  test("gives the message to the clean-up command on stdin only", async () => {
    const env = { PI_ASK_USER_CLEANUP_COMMAND: `cat > ../stdin.json; echo '{"question":"From the command?"}'` };
    const text = "$(touch ../owned) `touch ../owned` Shall I?";
    const { box, terminal } = await asked({ env }, text);
    await terminal.sees("From the command?");
    expect(JSON.parse(box.read("stdin.json"))).toEqual({
      task: "ask-last-cleanup",
      instructions: expect.any(String),
      assistantMessage: text,
    });
    expect(box.read("owned")).toBeUndefined();
  });

  test.each([
    ["echo no key >&2; exit 3", "exited with status 3: no key"],
    ["yes", "printed over 2 MB"],
    ["echo nonsense", "“nonsense” is no call"],
    [`echo '{"error":"limited"}'`, "limited"],
    ["true", "its output was empty"],
    ["sleep 600", "within 8 seconds"],
  ])("goes on to the parser when the command is `%s`", async (command, cause) => {
    const { terminal } = await asked({ env: { PI_ASK_USER_CLEANUP_COMMAND: command } });
    expect(await terminal.panel("→ 1. Redis")).toContain(cause);
  });

  test("takes the form of a command that leaves something running", async () => {
    const env = { PI_ASK_USER_CLEANUP_COMMAND: `echo '{"question":"From the command?"}'; sleep 9 &` };
    await (await asked({ env })).terminal.sees("From the command?");
  });

  test("a form that is ready while the person types gets none of that sentence", async () => {
    const wait = "while [ ! -e ../now ]; do sleep 0.05; done";
    const { box, terminal } = await asked({
      env: { PI_ASK_USER_CLEANUP_COMMAND: `${wait}; echo '{"question":"Made?"}'` },
    });
    await terminal.sees("Making a form");
    for (const [index, key] of [..."use memory please"].entries()) {
      terminal.type(key);
      if (index === 3) box.write("now");
      await setTimeout(60);
    }
    expect(await terminal.panel("Made?")).toContain("Type something");
  });

  test("shows that the command runs, and Esc ends it with no form", async () => {
    const env = { PI_ASK_USER_CLEANUP_COMMAND: "echo $$ > ../pid; exec sleep 600" };
    const { box, terminal } = await asked({ env });
    await terminal.sees("Making a form with your command");
    const pid = Number(await until(() => box.read("pid")));
    terminal.press("Escape");
    await until(() => !processName(pid));
    await terminal.say("/decisions");
    expect(await terminal.sees("Nothing has been asked")).not.toContain("gave no form");
  });

  test("uses the session's model when askWithModel is on, and Esc cancels that", async () => {
    const script = [{ after: "never" }, { text: '```json\n{"question":"From the model?"}\n```' }];
    const { box, terminal } = await asked({ ask: { askWithModel: true }, script });
    await terminal.sees("Making a form");
    await box.request(2);
    terminal.press("Escape");
    await terminal.loses("Making a form");
    expect(terminal.screen()).not.toContain("esc later");
    await terminal.say("/ask");
    await terminal.sees("From the model?");
  });

  test("keeps the whole message beside the form, and a note answers the rest", async () => {
    const { box, terminal } = await asked({}, `The disk is nearly full.\n\n${PROSE}`);
    const screen = await terminal.panel("→ 1. Redis");
    expect(screen).toContain("Note");
    expect(screen.match(/The disk is nearly full/g)).toHaveLength(2);
    expect(screen).not.toContain("alt+m");
    terminal.press("C-n");
    await terminal.say("Clear the disk first");
    await terminal.sees("esc later");
    terminal.type("1\r");
    expect(textOf((await box.request(2)).at(-1))).toBe(
      "Which cache should I use?\n→ Redis\nNote: Clear the disk first",
    );
  });

  const UNSURE = "Flags could live in the database or in a file. Which do you prefer?";
  const MADE = { text: '{"question":"Where do flags live?","options":["Database","File"]}' };

  test("an unsure form goes to the model with one key, and the model's form takes its place", async () => {
    const { box, terminal } = await asked({ script: [MADE] }, UNSURE);
    await terminal.panel("alt+m lets the model make the form");
    terminal.press("M-m");
    const screen = await terminal.panel("→ 1. Database");
    expect(textOf((await box.request(2)).at(-1))).toBe(UNSURE);
    expect(screen.match(/Flags could live/g)).toHaveLength(2);
    terminal.type("2\r");
    expect(textOf((await box.request(3)).at(-1))).toBe("Where do flags live?\n→ File");
    await terminal.sees("Reply 3.");
    expect(terminal.screen()).not.toMatch(/esc later|waiting/);
  });

  test("what was typed outlasts a model that is cancelled, fails, and then makes a form", async () => {
    const { box, terminal } = await asked({ script: [{ after: "never" }, { text: "Sorry." }, MADE] }, UNSURE);
    await terminal.panel("alt+m");
    terminal.type("neither one");
    terminal.press("M-m");
    await box.request(2);
    await terminal.sees("Making a form");
    await terminal.escape("neither one");
    terminal.press("M-m");
    await terminal.sees(/gave no form[\s\S]*neither one/);
    terminal.press("M-m");
    await terminal.panel("→ 1. Database");
    terminal.type("1\r");
    await terminal.sees("neither one");
  });

  test("/ask model skips the parser", async () => {
    const { terminal } = await prompted({ script: [{ text: PROSE }, MADE] });
    await terminal.sees("simplest");
    await terminal.say("/ask model");
    await terminal.sees("→ 1. Database");
  });
});

// An MCP client's question in the native window, answered with real keys.
import { basename } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDisplay } from "../support/display.ts";
import { DATABASE, machine } from "../support/inbox.ts";
import { connect, listed } from "../support/mcp.ts";

describe.runIf(process.platform === "linux")("the window of an MCP client", () => {
  let display = null;
  beforeAll(async () => {
    display = await startDisplay();
  });
  afterAll(() => display?.stop());

  const closed = () => expect.poll(() => display.windows()).toEqual([]);
  const open = (box, name) => connect(box, { name, env: { ...display.env, HOME: box.agentDir } });
  async function drafted(box, text) {
    const [{ id }] = await listed(box, 1);
    await expect.poll(async () => (await box.run("show", id)).stdout).toContain(text);
  }

  /** The window ignores Enter just after it has appeared. */
  async function send(call) {
    let results = null;
    void call.then((given) => (results = given));
    await expect.poll(async () => results ?? (await display.key("Return")), { interval: 500 }).toBeDefined();
    return results;
  }

  test("names the client, and keeps its window and a changed pick through an Ask back", async () => {
    const box = machine();
    const agent = await open(box, "codex");
    const first = agent.call(DATABASE);
    const window = await display.find(DATABASE.question);
    expect(window.title).toBe(`${basename(box.agentDir)} · codex · Which database?`);
    await display.key("1", "Down", "space", "alt+b");
    await display.type("How big?");
    expect(await send(first)).toMatchObject([{ status: "clarify", note: "How big?" }]);
    const second = agent.call({ ...DATABASE, context: "About 2 GB." });
    await listed(box, 1);
    expect((await display.find(DATABASE.question)).id).toBe(window.id);
    expect(await send(second)).toMatchObject([{ status: "answered", answers: [{ selected: ["SQLite"] }] }]);
    await closed();
  });

  test("comes back with what was typed when the server was killed", async () => {
    const box = machine();
    const agent = await open(box, "codex");
    const lost = expect(agent.call(DATABASE)).rejects.toThrow();
    await display.find(DATABASE.question);
    await display.type("duck");
    await drafted(box, "duck");
    await agent.kill();
    await lost;
    await closed();
    const again = (await open(box, "codex")).call(DATABASE);
    await display.find(DATABASE.question);
    await display.type("db");
    expect(await send(again)).toMatchObject([{ answers: [{ text: "duckdb" }] }]);
    await closed();
  });

  test("is one for each client", async () => {
    const box = machine();
    const calls = {};
    for (const name of ["first", "second"]) {
      calls[name] = (await open(box, name)).call(DATABASE);
      await display.find(name);
    }
    for (const name of ["second", "first"]) {
      await display.find(name);
      await display.type(`the ${name} one, typed for longer than Enter is ignored`);
      await display.key("Return");
      expect(await calls[name]).toMatchObject([
        { answers: [{ text: `the ${name} one, typed for longer than Enter is ignored` }] },
      ]);
    }
  });
});

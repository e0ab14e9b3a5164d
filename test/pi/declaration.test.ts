// What a model is told about the tool, and whether it can act on that. The provider is a mock on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, onTestFinished, test } from "vitest";
import { declaration } from "../../src/core/declaration.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { ask, sandbox } from "../support/pi.ts";

/** What a strict provider lets through: each declared field, blank where the model has nothing to say, and no other. */
function constrained(schema, value) {
  if (schema.items) return (value ?? []).map((item) => constrained(schema.items, item));
  if (!schema.properties) return value ?? (schema.type === "string" ? "" : false);
  const fields = Object.entries(schema.properties);
  return Object.fromEntries(fields.map(([key, field]) => [key, constrained(field, value[key])]));
}

/** A Responses endpoint. `nextCall` gets the results so far, and gives the model's next arguments or nothing. */
async function provider(nextCall) {
  const seen = { tool: undefined, results: [] };
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    const isPacked = request.headers["content-encoding"] === "zstd";
    const { tools, input } = JSON.parse(String(isPacked ? zstdDecompressSync(bytes) : bytes));
    seen.tool = tools.find(({ name }) => name === "ask_user");
    seen.results = input.filter(({ type }) => type === "function_call_output").map(({ output }) => JSON.parse(output));
    const args = nextCall(seen.results);
    const n = seen.results.length;
    const item = args
      ? {
          type: "function_call",
          id: `fc_${n}`,
          call_id: `call_${n}`,
          name: "ask_user",
          arguments: JSON.stringify(constrained(seen.tool.parameters, args)),
        }
      : { type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    const events = [
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: `resp_${n}`, status: "completed", output: [item] } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { seen, baseUrl: `http://127.0.0.1:${server.address().port}` };
}

/** The Codex route reads an account from its key before it sends anything. */
const MOCK_KEY = `a.${btoa(JSON.stringify({ "https://api.openai.com/auth": { chatgpt_account_id: "mock" } }))}.c`;

test.each([
  ["openai-responses", {}, undefined],
  ["openai-responses", { supportsStrictMode: true }, false],
  ["openai-codex-responses", {}, null],
])("on %s with %j, strict is %s, and a strict model can join and withdraw", async (api, compat, strict) => {
  const asking = { questions: [{ question: "Which store?", options: [{ label: "A" }, { label: "B" }] }] };
  const { seen, baseUrl } = await provider(
    (results) => [asking, asking, JSON.parse(/\{"withdraw".*\}/.exec(results[1]?.next)?.[0] ?? "{}")][results.length],
  );
  const box = sandbox({ settings: { transport: "sse" } });
  box.write("agent/models.json", {
    providers: { mock: { api, baseUrl, apiKey: MOCK_KEY, models: [{ id: "strict", compat }] } },
  });
  const { stdout, stderr } = await box.run("--model", "mock/strict", "-p", "go");
  expect(stdout, stderr).toContain("Done.");
  expect(seen.tool.strict).toBe(strict);
  const [{ id }] = seen.results;
  expect(seen.results).toMatchObject([
    { status: "pending", id },
    { status: "pending", id },
    { status: "withdrawn", id },
  ]);
});

test("the declaration names @file and secret within 200 tokens, also under an MCP client's name for the tool", () => {
  const { description, parameters } = declaration(DEFAULTS);
  const json = JSON.stringify({ name: "mcp__ask-anywhere__ask_user", description, inputSchema: parameters });
  expect(json).toMatch(/"secret".*@file/);
  expect(encode(json).length).toBeLessThanOrEqual(200);
});

test("a context of @PATH shows the file, and a wrong path is told to the person and at once to the model", async () => {
  const asking = (context, wait) => ({ ask: { ...ask({ question: `Is ${context} good?` }).ask, context, wait } });
  const box = sandbox({ script: [asking("@docs/plan.md", true), asking("@gone.md", false)] });
  box.write("project/docs/plan.md", "# Plan\r\n\r\nDrop the old table.\r\n");
  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel("Drop the old table.");
  terminal.type("yes\r");
  const [answered, pending] = await box.results(3);
  expect(answered).toEqual({ status: "answered", answers: [{ question: "Is @docs/plan.md good?", text: "yes" }] });
  expect(pending).toMatchObject({ status: "pending", contextError: expect.stringContaining("there is no file") });
  await terminal.sees("gone.md is not shown");
});

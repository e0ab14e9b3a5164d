// A scripted model behind the HTTP APIs that the clients speak. It holds each request until the test says what to reply.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const isOurs = ({ name }) => name?.endsWith("ask_user");
const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n"));

// For each API: the tools that a request declares, the results in it, and the events of a reply.
// A reply without a call ends the turn.
const APIS = [
  {
    path: /\/messages$/,
    tools: ({ tools }) => tools ?? [],
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).flatMap((part) => (part.tool_use_id ? textOf(part.content) : [])),
    events(id, text, calls) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const blocks = calls.map((call) => [
        { type: "tool_use", id: call.id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]);
      if (text)
        blocks.unshift([
          { type: "text", text: "" },
          { type: "text_delta", text },
        ]);
      return [
        { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
        ...blocks.flatMap(([block, delta], index) => [
          { type: "content_block_start", index, content_block: block },
          { type: "content_block_delta", index, delta },
          { type: "content_block_stop", index },
        ]),
        { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  {
    path: /\/responses$/,
    tools: (body) =>
      [body, ...body.input]
        .flatMap(({ tools }) => tools ?? [])
        .flatMap((each) => each.tools?.map((tool) => ({ ...tool, namespace: each.name })) ?? each),
    results: ({ input }) =>
      input.flatMap(({ type, output }) => (type === "function_call_output" ? textOf(output) : [])),
    events(id, text, calls) {
      const items = [
        ...(text ? [{ type: "message", id, role: "assistant", content: [{ type: "output_text", text }] }] : []),
        ...calls.map(({ id, name, namespace, args }) => ({
          type: "function_call",
          call_id: id,
          name,
          namespace,
          arguments: JSON.stringify(args),
        })),
      ];
      return [
        ...items.map((item) => ({ type: "response.output_item.done", item })),
        { type: "response.completed", response: { id } },
      ];
    },
  },
  {
    path: /:streamGenerateContent$/,
    tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations }) => functionDeclarations ?? []),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse: { response } = {} }) => response?.output ?? response?.error ?? []),
    events(_, text, calls) {
      const parts = [...(text ? [{ text }] : []), ...calls.map((functionCall) => ({ functionCall }))];
      return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
    },
  },
];

/**
 * `turns` gains each request that declares a tool for which `isMain` holds: by default, ours. Any other, such as one for
 * a title, is answered at once.
 */
export async function startModel(isMain = isOurs) {
  const turns = [];
  let replies = 0;
  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    // A client that is killed may leave half a request.
    const body = await json(request).catch(() => undefined);
    if (!body) return response.destroy();
    const tools = api.tools(body);
    const tool = tools.find(isMain);
    /** Says `text`, and makes the calls, each a `{name, args}`. */
    function respond(text, ...calls) {
      const id = `id_${++replies}`;
      const made = calls.map(({ name, args }, index) => {
        const { namespace } = tools.find((each) => each.name === name) ?? {};
        return { id: `${id}_${index}`, name, namespace, args };
      });
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of api.events(id, text, made))
        response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
      response.end();
    }
    /** Calls the tool that `isMain` found, or without arguments ends the turn. */
    const reply = (args = undefined) => (args ? respond("", { name: tool.name, args }) : respond("Done."));
    const pictures = JSON.stringify(body).match(/"type":"(input_)?image"/g)?.length ?? 0;
    const results = api.results(body);
    return tool
      ? turns.push({ body, tools, tool, pictures, results, result: results.at(-1), reply, respond })
      : reply();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, turns };
}

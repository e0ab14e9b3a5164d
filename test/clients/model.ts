// A scripted model behind the HTTP APIs that the clients speak. It holds each request until the test says what to reply.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const isOurs = ({ name }) => name?.endsWith("ask_user");
const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n"));

// For each API: our tool as a request declares it, the results in a request, and the events of a reply.
// A reply without a call ends the turn.
const APIS = [
  {
    path: /\/messages$/,
    tool: ({ tools }) => tools?.find(isOurs),
    results: ({ messages }) =>
      messages.flatMap(({ content }) => content).flatMap((part) => (part.tool_use_id ? textOf(part.content) : [])),
    events(id, call) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const [block, delta] = call
        ? [
            { type: "tool_use", id, name: call.tool.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ];
      return [
        { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  {
    path: /\/responses$/,
    tool(body) {
      const groups = [body, ...body.input].flatMap(({ tools }) => tools ?? []);
      const group = groups.find(({ tools }) => tools?.some(isOurs));
      return group && { ...group.tools.find(isOurs), namespace: group.name };
    },
    results: ({ input }) =>
      input.flatMap(({ type, output }) => (type === "function_call_output" ? textOf(output) : [])),
    events(id, call) {
      const { name, namespace } = call?.tool ?? {};
      const item = call
        ? { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(call.args) }
        : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "Done." }] };
      return [
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
];

/** `turns` gains each request that declares our tool. Any other, such as one for a title, is answered at once. */
export async function startModel() {
  const turns = [];
  let replies = 0;
  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const tool = api.tool(body);
    function reply(args = undefined) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of api.events(`id_${++replies}`, args && { tool, args }))
        response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      response.end();
    }
    const pictures = JSON.stringify(body).match(/"type":"(input_)?image"/g)?.length ?? 0;
    return tool ? turns.push({ tool, pictures, result: api.results(body).at(-1), reply }) : reply();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, turns };
}

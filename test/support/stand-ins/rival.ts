// Another extension's ask_user.
export default function rival(pi) {
  pi.registerTool({
    name: "ask_user",
    label: "Ask",
    description: "Ask",
    parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "from the rival" }], details: {} }),
  });
}

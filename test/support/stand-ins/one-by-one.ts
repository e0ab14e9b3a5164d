// A tool whose call makes Pi run all the calls of that reply in their written order.
export default function oneByOne(pi) {
  pi.registerTool({
    name: "one_by_one",
    label: "One by one",
    description: "Does nothing.",
    parameters: { type: "object", properties: {} },
    executionMode: "sequential",
    execute: async () => ({ content: [{ type: "text", text: "Done." }] }),
  });
}

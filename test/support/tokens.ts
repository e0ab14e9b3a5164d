import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { Sandbox } from "./sandbox.ts";

/** The o200k tokens of a first request's system prompt and tool declarations. */
async function tokensOf(options) {
  const box = new Sandbox({ packages: [], ...options });
  try {
    const terminal = await box.terminal();
    await terminal.say("go");
    const system = (await box.request(1)).filter(({ role }) => role === "system");
    const tools = system
      .flatMap(({ toolsAdded }) => toolsAdded)
      .map(({ name, description, parameters }) => ({ name, description, parameters }));
    const prompt = system.flatMap(({ content, sections }) => [content, ...Object.values(sections ?? {})]).join("\n");
    return encode((prompt + JSON.stringify(tools)).replaceAll(box.dir, "")).length;
  } finally {
    box.dispose();
  }
}

/** What a request costs with these sandbox options, less what it costs without any package. */
export async function addedTokens(options) {
  return (await tokensOf(options)) - (await tokensOf({}));
}

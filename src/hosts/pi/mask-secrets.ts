// Keeps the values of secrets out of tool results, and so out of the session and the model's requests.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { TOOL_NAME } from "../../core/declaration.ts";
import { expireSecrets, keptValues } from "../../secrets/files.ts";
import { masker } from "../../secrets/mask.ts";

/** A masked copy of JSON data, or undefined if it holds no secret. */
function maskedCopy<Data>(data: Data, mask: (text: string) => string): Data | undefined {
  const json = JSON.stringify(data, (_key, value) => (typeof value === "string" ? mask(value) : value));
  return json === JSON.stringify(data) ? undefined : JSON.parse(json);
}

/** The folder is read for each result, because any process may have kept a secret since the last one. */
export function maskSecrets(pi: ExtensionAPI, data: string): void {
  void expireSecrets(data);

  pi.on("tool_result", async (event) => {
    // An answer is sent as the person saw it.
    const values = event.toolName === TOOL_NAME ? [] : await keptValues(data);
    if (values.length === 0) return undefined;
    const mask = masker(values);
    return {
      content: event.content.map((part) => (part.type === "text" ? { ...part, text: mask(part.text) } : part)),
      details: maskedCopy(event.details, mask),
      // Pi drops this when only `content` is returned.
      structuredContent: maskedCopy(event.structuredContent, mask) ?? event.structuredContent,
    };
  });

  // The output of the person's own `!` command is no tool result. It can be masked only on its way to the model.
  pi.on("context", async ({ messages }) => {
    const values = messages.some(({ role }) => role === "bashExecution") ? await keptValues(data) : [];
    if (values.length === 0) return undefined;
    const mask = masker(values);
    return {
      messages: messages.map((each) => (each.role === "bashExecution" ? { ...each, output: mask(each.output) } : each)),
    };
  });
}

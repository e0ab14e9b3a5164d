// What an MCP client is given as the result of a call.
import { errorText } from "../../core/text.ts";
import type { Result } from "../../core/types.ts";
import { attachPictures } from "../shared/pictures.ts";
import type { McpHost } from "./host.ts";

export type ToolResult = {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  isError?: true;
};

/** All the results of one call, in their order, each as JSON and then its pictures. Never rejects. */
export async function renderResults(results: Result[], { cwd, warn }: McpHost): Promise<ToolResult> {
  const content: ToolResult["content"] = [];
  for (const sent of results) {
    const { result, pictures } = await attachPictures(sent, { cwd, tell: warn });
    content.push({ type: "text", text: JSON.stringify(result) }, ...pictures);
  }
  return { content };
}

export function renderError(error: unknown): ToolResult {
  return { content: [{ type: "text", text: errorText(error) }], isError: true };
}

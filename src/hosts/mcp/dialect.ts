// What an MCP client is given as the result of a call.
import { errorText } from "../../core/text.ts";
import type { Result } from "../../core/types.ts";
import { attachPictures } from "../shared/pictures.ts";
import { pictureFitter } from "./fit-pictures.ts";
import { fitTexts } from "./fit-texts.ts";
import type { McpHost } from "./host.ts";

export type ToolResult = {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  isError?: true;
};

/** All the results of one call, in their order, each as JSON and then its pictures, within the limits of clients. */
export async function renderResults(results: Result[], { root, data, cwd, warn }: McpHost): Promise<ToolResult> {
  const prepare = pictureFitter(root);
  const attached = [];
  for (const sent of results) attached.push(await attachPictures(sent, { cwd, tell: warn, prepare }));
  const texts = fitTexts(
    attached.map(({ result }) => result),
    data,
    warn,
  );
  return {
    content: attached.flatMap(({ pictures }, index) => [
      ...texts.slice(index, index + 1).map((text) => ({ type: "text" as const, text })),
      ...pictures,
    ]),
  };
}

export function renderError(error: unknown): ToolResult {
  return { content: [{ type: "text", text: errorText(error) }], isError: true };
}

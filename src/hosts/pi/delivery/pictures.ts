// Pictures as Pi's model takes them.
import type { ImageContent, TextContent } from "@earendil-works/pi-ai";
import { resizeImage } from "@earendil-works/pi-coding-agent";
import type { Result } from "../../../core/types.ts";
import { asItIs, keepPicture, type PreparePicture } from "../../../system/pictures.ts";
import { attachPictures } from "../../shared/pictures.ts";
import type { Runtime } from "../runtime.ts";

/** Resizing also finds a damaged picture, which the provider would refuse together with the whole request. */
function resizer({ pi, ctx }: Pick<Runtime, "pi" | "ctx">): PreparePicture {
  const limits = ctx.model?.inputLimits?.images?.resize;
  return async (bytes, mimeType) => {
    const resized = await resizeImage(bytes, mimeType, limits);
    if (!resized) throw new Error("it is damaged, or cannot be made small enough");
    if (pi.getSettings().images?.autoResize === false) return asItIs(bytes, mimeType);
    return { type: "image", data: resized.data, mimeType: resized.mimeType };
  };
}

/** Keeps a picture from a surface, and resolves to its path. Rejects with a message for the person. */
export function savePicture(runtime: Runtime, bytes: Uint8Array): Promise<string> {
  return keepPicture(runtime.paths.data, bytes, resizer(runtime));
}

/** A result as Pi carries it. `content` is its JSON, and then its pictures for a model that can see. */
export interface PackedResult {
  details: Result;
  content: (TextContent | ImageContent)[];
}

export async function withPictures(runtime: Runtime, sent: Result): Promise<PackedResult> {
  const { cwd, model } = runtime.ctx;
  const { result, pictures } = await attachPictures(sent, { cwd, tell: runtime.tell, prepare: resizer(runtime) });
  const seen = model?.input.includes("image") ? pictures : [];
  return { details: result, content: [{ type: "text", text: JSON.stringify(result) }, ...seen] };
}

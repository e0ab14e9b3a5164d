// Pictures in answers. The page never names a file that is not in its request's draft already.
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { withAnswer } from "../../../core/draft.ts";
import { isIndex } from "../../../core/json.ts";
import { MAX_IMAGE_BYTES, MAX_IMAGES } from "../../../core/limits.ts";
import { errorText } from "../../../core/text.ts";
import type { Channel } from "./channel.ts";
import { type Exchange, Refusal } from "./exchange.ts";
import type { WindowHost } from "./host.ts";

const TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);

function attached(channel: Channel): string[] {
  return channel.item().draft.answers.flatMap((answer) => answer.images);
}

function questionOf(channel: Channel, exchange: Exchange): number {
  const q = Number(exchange.query.get("q") || Number.NaN);
  if (!isIndex(q, channel.item().draft.answers.length)) throw new Refusal(400, "There is no such question.");
  return q;
}

function imagesOf(channel: Channel, q: number): string[] {
  return channel.item().draft.answers[q]?.images ?? [];
}

function checkRoom(channel: Channel): void {
  if (attached(channel).length >= MAX_IMAGES)
    throw new Refusal(413, `A request takes ${MAX_IMAGES} pictures at most. Remove one first.`);
}

export async function attachImage(host: WindowHost, channel: Channel, exchange: Exchange): Promise<void> {
  const q = questionOf(channel, exchange);
  checkRoom(channel);
  const bytes = await exchange.bytes(MAX_IMAGE_BYTES, "picture");
  const path = await host.saveImage(bytes).catch((error) => {
    throw new Refusal(422, errorText(error));
  });
  // Another upload may have taken the last place meanwhile.
  checkRoom(channel);
  host.store.edit(
    channel.id,
    withAnswer(channel.item().draft, q, { images: [...new Set([...imagesOf(channel, q), path])] }),
  );
  exchange.reply();
}

export function removeImage(host: WindowHost, channel: Channel, exchange: Exchange): void {
  const q = questionOf(channel, exchange);
  const images = imagesOf(channel, q).filter((path) => path !== exchange.query.get("path"));
  host.store.edit(channel.id, withAnswer(channel.item().draft, q, { images }));
  exchange.reply();
}

export async function sendImage(channel: Channel, exchange: Exchange): Promise<void> {
  const path = attached(channel).find((each) => each === exchange.query.get("path"));
  const bytes = path && (await readFile(path).catch(() => undefined));
  if (!path || !bytes) throw new Refusal(404, "There is no such picture.");
  exchange.send(TYPES.get(extname(path).toLowerCase()) ?? "application/octet-stream", bytes);
}

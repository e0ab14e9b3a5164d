// A thread that takes one picture, and posts it back within the limits below. It fails with the cause if it cannot.
import { parentPort, workerData } from "node:worker_threads";
import { PhotonImage, resize, SamplingFilter } from "@silvia-odwyer/photon-node";
import { imageSize } from "image-size";
import { attempt } from "../../core/attempt.ts";

export interface Encoded {
  bytes: Uint8Array;
  mimeType: string;
}

/** Ten of these, in base64, stay under the 10 MiB at which the SDK's client drops the connection. */
const MOST_BYTES = 700_000;
/** Anthropic refuses a longer side once a conversation holds many pictures. */
const LONGEST_SIDE = 2000;
const MOST_PIXELS = 120e6;
const JPEG_QUALITY = 80;

/** Turns the picture as its EXIF orientation says, since encoding it again drops that tag. */
function upright(image: PhotonImage, orientation: number): PhotonImage {
  const [width, height] = [image.get_width(), image.get_height()];
  const isTransposed = orientation >= 5;
  const isMirroredX = [2, 3, 7, 8].includes(orientation);
  const isMirroredY = [3, 4, 6, 7].includes(orientation);
  const from = new Uint32Array(image.get_raw_pixels().buffer);
  const to = new Uint32Array(from.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const source = (isMirroredY ? height - 1 - y : y) * width + (isMirroredX ? width - 1 - x : x);
      to[isTransposed ? x * height + y : y * width + x] = from[source] as number;
    }
  }
  return new PhotonImage(new Uint8Array(to.buffer), isTransposed ? height : width, isTransposed ? width : height);
}

/** JPEG has no transparency, and would show dark text on a clear ground as black on black. */
function onWhite(image: PhotonImage): PhotonImage {
  const pixels = image.get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = (pixels[at + 3] as number) / 255;
    for (let each = at; each < at + 3; each++) pixels[each] = (pixels[each] as number) * alpha + 255 * (1 - alpha);
    pixels[at + 3] = 255;
  }
  return new PhotonImage(pixels, image.get_width(), image.get_height());
}

function fit(given: Encoded): Encoded {
  const { width = 0, height = 0, orientation = 1 } = attempt(() => imageSize(given.bytes)) ?? {};
  if (width * height > MOST_PIXELS) throw new Error("it has too many pixels to be resized");
  // Decoding also finds a damaged picture, which the provider would refuse together with the whole request.
  const image = attempt(() => PhotonImage.new_from_byteslice(given.bytes));
  if (!image) throw new Error("it is damaged");
  const longest = Math.max(image.get_width(), image.get_height());
  if (longest <= LONGEST_SIDE && given.bytes.length <= MOST_BYTES) return given;
  for (let scale = Math.min(1, LONGEST_SIDE / longest); ; scale *= 0.75) {
    const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
    const smaller = upright(
      resize(image, scaled(image.get_width()), scaled(image.get_height()), SamplingFilter.Triangle),
      orientation,
    );
    const png = given.mimeType === "image/jpeg" ? undefined : smaller.get_bytes();
    if (png && png.length <= MOST_BYTES) return { bytes: png, mimeType: "image/png" };
    const jpeg = onWhite(smaller).get_bytes_jpeg(JPEG_QUALITY);
    if (jpeg.length <= MOST_BYTES) return { bytes: jpeg, mimeType: "image/jpeg" };
  }
}

parentPort?.postMessage(fit(workerData));

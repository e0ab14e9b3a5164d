import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PhotonImage } from "@silvia-odwyer/photon-node";
import { expect, test } from "vitest";
import { renderResults } from "../../src/hosts/mcp/dialect.ts";
import { machine } from "../support/inbox.ts";
import { noise } from "../support/pictures.ts";
import { ROOT } from "../support/sandbox.ts";

/** Renders a result for each list of pictures. */
async function render(...lists) {
  const { agentDir: cwd, data, warn } = machine();
  const results = lists.map((list, which) => {
    const images = list.map((bytes, index) => {
      const path = join(cwd, `${which}-${index}.png`);
      writeFileSync(path, bytes);
      return path;
    });
    return { status: "answered", answers: [{ question: "Look?", text: "Here", images }] };
  });
  const { content } = await renderResults(results, { root: ROOT, cwd, data, warn });
  return {
    bytes: JSON.stringify(content).length,
    results: content.flatMap(({ text }) => (text ? [JSON.parse(text)] : [])),
    pictures: content.flatMap(({ data }) =>
      data ? [PhotonImage.new_from_byteslice(Buffer.from(data, "base64"))] : [],
    ),
  };
}

const pixelAt = (picture, x, y) => [
  ...picture
    .get_raw_pixels()
    .subarray((y * picture.get_width() + x) * 4)
    .subarray(0, 3),
];

test("large pictures are resized, and all results of a call together stay under 10 MiB", async () => {
  const [large, fitting] = [noise(1250, 1250).get_bytes(), noise(440, 440).get_bytes()];
  expect([large.length > 4.5e6, fitting.length > 6e5]).toEqual([true, true]);
  const { bytes, results, pictures } = await render([large, large, large], Array(8).fill(fitting));
  expect([bytes < 10 * 2 ** 20, pictures.length]).toEqual([true, 10]);
  expect(results.map(({ imageErrors }) => imageErrors)).toEqual([
    undefined,
    [expect.stringMatching(/1-7\.png: .* 10 pictures/)],
  ]);
});

test("a damaged picture is named, and the rest of the answer goes", async () => {
  const whole = noise(20, 20).get_bytes();
  const { results, pictures } = await render([whole.subarray(0, 200), whole]);
  expect(results).toMatchObject([
    { answers: [{ text: "Here" }], imageErrors: [expect.stringContaining("0-0.png: it is damaged")] },
  ]);
  expect(pictures).toHaveLength(1);
});

test.each([
  [1, [2000, 100], [5, 5]],
  [3, [2000, 100], [1995, 95]],
  [6, [100, 2000], [95, 5]],
  [8, [100, 2000], [5, 1995]],
])("a photo with EXIF orientation %i is upright once resized", async (orientation, size, corner) => {
  const pixels = new Uint32Array(4000 * 200).map((_, at) =>
    at % 4000 < 100 && at < 4000 * 100 ? 0xffffffff : 0xff000000,
  );
  const jpeg = new PhotonImage(new Uint8Array(pixels.buffer), 4000, 200).get_bytes_jpeg(90);
  const exif = Buffer.from(
    `ffe100224578696600004d4d002a0000000800010112000300000001000${orientation}000000000000`,
    "hex",
  );
  const [picture] = (await render([Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)])])).pictures;
  expect([picture.get_width(), picture.get_height()]).toEqual(size);
  expect(Math.min(...pixelAt(picture, ...corner))).toBeGreaterThan(240);
});

test("a clear ground turns white where the picture has to become a JPEG", async () => {
  const pixels = noise(700, 700)
    .get_raw_pixels()
    .fill(0, 0, 700 * 50 * 4);
  const [picture] = (await render([new PhotonImage(pixels, 700, 700).get_bytes()])).pictures;
  expect(Math.min(...pixelAt(picture, 5, 5))).toBeGreaterThan(240);
});

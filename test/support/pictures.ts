import { PhotonImage } from "@silvia-odwyer/photon-node";

/** A picture that no format can compress. */
export function noise(width, height, seed = 1) {
  let state = seed;
  const pixels = new Uint32Array(width * height).map(() => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) | 0xff000000;
  });
  return new PhotonImage(new Uint8Array(pixels.buffer), width, height);
}

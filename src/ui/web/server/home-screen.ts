// What lets a phone put the inbox on its home screen.
import { crc32, deflateSync } from "node:zlib";

const NAME = "Ask anywhere";
const ICON_SIZE = 512;
const TAB_ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#888" d="M4 2h8q3 0 3 3v4q0 3-3 3H7l-3 3v-3q-3 0-3-3V5q0-3 3-3"/></svg>';

/** How far a point of the unit square lies outside the icon's shape: a speech bubble with three dots cut out. */
function distanceToShape(x: number, y: number): number {
  const beyond = (offset: number, half: number): number => Math.max(Math.abs(offset) - half, 0);
  const bubble = Math.hypot(beyond(x - 0.5, 0.15), beyond(y - 0.47, 0.07)) - 0.12;
  const tail = Math.max(0.34 - x, 0.6 - y, (x + y - 1.11) * Math.SQRT1_2);
  const dots = Math.min(...[0.37, 0.5, 0.63].map((centre) => Math.hypot(x - centre, y - 0.47) - 0.037));
  return Math.max(Math.min(bubble, tail), -dots);
}

/** A grey PNG, since iOS takes no SVG. */
function drawIcon(): Buffer {
  const rows = Buffer.alloc(ICON_SIZE * (ICON_SIZE + 1));
  for (let y = 0; y < ICON_SIZE; y++) {
    for (let x = 0; x < ICON_SIZE; x++) {
      const cover = 0.5 - distanceToShape((x + 0.5) / ICON_SIZE, (y + 0.5) / ICON_SIZE) * ICON_SIZE;
      rows[y * (ICON_SIZE + 1) + 1 + x] = 24 + 231 * Math.min(1, Math.max(0, cover));
    }
  }
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, ...parts: Buffer[]): Buffer[] => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [word(body.length - type.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", word(ICON_SIZE), word(ICON_SIZE), Buffer.from([8, 0, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(rows)),
    ...chunk("IEND"),
  ]);
}

const MANIFEST = {
  name: NAME,
  short_name: "Ask",
  start_url: "/",
  display: "standalone",
  background_color: "#181818",
  icons: [{ src: "/icon.png", sizes: `${ICON_SIZE}x${ICON_SIZE}`, type: "image/png", purpose: "any maskable" }],
};

export const HOME_SCREEN_HEAD = `<title>${NAME}</title>
<meta name="apple-mobile-web-app-title" content="Ask">
<link rel="manifest" href="/manifest.json">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(TAB_ICON)}">
<link rel="apple-touch-icon" href="/icon.png">`;

export const HOME_SCREEN_FILES = new Map([
  ["manifest.json", { type: "application/manifest+json", body: Buffer.from(JSON.stringify(MANIFEST)) }],
  ["icon.png", { type: "image/png", body: drawIcon() }],
]);

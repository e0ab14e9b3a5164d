// Remakes every picture in docs/images from the real product.

import { terminalShots } from "./terminal-shots.ts";
import { windowShots } from "./window-shots.ts";

const FOLDER = "docs/images";

await windowShots(FOLDER);
await terminalShots(FOLDER);

// Stands in for Pi: opens a native window, and then lives until it is killed.
import { stage } from "../support/browser.ts";

const { ask, open } = stage({ "window.launcher": "native" });
setInterval(() => {}, 60_000);
await open(ask({ question: "Orphan?" }));

// The page's main tests once more, in Firefox.
import { beforeEach, describe } from "vitest";
import { launchFirefox } from "../support/browser.ts";
import { engine } from "./rig.ts";

engine.launch = launchFirefox;
// A page may close its tab only if that has no history. The tests read the end screen, as Chromium's blank page lets them.
engine.initScript = "window.close = () => {}";

/** Parts of the names of tests that need what only Chromium's protocol can do. */
const CHROMIUM_ONLY = {
  "Enter of an IME": "input methods",
  "from the real clipboard": "the clipboard permission",
  "whoever comes second": "the clipboard permission",
  '["Shift+Tab","Tab"': "keys outside the page",
};
beforeEach(({ task, skip }) => {
  for (const [name, need] of Object.entries(CHROMIUM_ONLY)) skip(task.name.includes(name), `needs ${need}`);
});

describe("conformance", () => import("./conformance.test.ts"));
describe("questions", () => import("./questions.test.ts"));
describe("draft", () => import("./draft.test.ts"));
describe("endings", () => import("./endings.test.ts"));

// The page's main tests once more, in Firefox.
import { describe } from "vitest";
import { launchFirefox } from "../support/browser.ts";
import { engine } from "./rig.ts";

engine.launch = launchFirefox;

describe("conformance", () => import("./conformance.test.ts"));
describe("questions", () => import("./questions.test.ts"));
describe("draft", () => import("./draft.test.ts"));
describe("endings", () => import("./endings.test.ts"));

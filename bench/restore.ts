// Prints the time of a new process's one restore, from the branch on stdin.
import { readFileSync } from "node:fs";
import { danglingCalls } from "../src/hosts/pi/branch/dangling.ts";
import { memoryStore } from "../test/support/store.ts";
import { timed } from "./figure.ts";

const branch = JSON.parse(readFileSync(0, "utf8"));
const { restore } = memoryStore(branch);
console.log(timed(() => [danglingCalls(branch), restore()]));

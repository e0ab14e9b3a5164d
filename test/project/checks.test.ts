import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/pi.ts";

test("ask.schema.json is what the settings table gives", () => {
  const printed = execFileSync(process.execPath, ["scripts/schema.ts"], { encoding: "utf8" });
  expect(JSON.parse(readFileSync("ask.schema.json", "utf8"))).toEqual(JSON.parse(printed));
});

test.each([
  ["core/a.ts", 'import { x } from "node:fs";'],
  ["store/a.ts", 'import {\n  x,\n} from "../hosts/pi/app.ts";'],
  ["ui/dialogs/a.ts", 'const x = await import("../terminal/index.ts");'],
  ["ui/terminal/a.ts", 'import type { Store } from "../../store/store.ts";'],
  ["inbox/a.ts", 'export * from "../secrets/files.ts";'],
  ["ui/web/page/a.tsx", 'import "../server/index.ts";'],
  ["hosts/cli/a.ts", 'import { getAgentDir } from "@earendil-works/pi-coding-agent";'],
  ["hosts/mcp/a.ts", 'import { App } from "../pi/app.ts";'],
  ["hosts/shared/a.mjs", 'const x = require("../cli/main.ts");'],
  ["utils/a.ts", "export const x = 1;"],
])("the import check refuses %s", (file, source) => {
  const box = sandbox();
  box.write(`src/${file}`, source);
  const { status, stderr } = spawnSync(process.execPath, ["scripts/check-imports.ts", `${box.dir}/src`], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^${file} (may not import|is in no folder)`)]);
});

test("the linter refuses an import cycle", () => {
  const box = sandbox();
  box.write("project/biome.json", readFileSync("biome.json", "utf8"));
  box.write("project/a.ts", 'import { b } from "./b.ts";\n\nexport const a = () => b;\n');
  box.write("project/b.ts", 'import { a } from "./a.ts";\n\nexport const b = () => a;\n');
  const { status, stderr } = spawnSync("biome", ["lint", "--vcs-enabled=false"], { cwd: box.cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("noImportCycles")]);
});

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
  ["ui/web/a.ts", 'import type { Store } from "../../store/store.ts";'],
])("the import check refuses %s", (file, source) => {
  const box = sandbox();
  box.write(`src/${file}`, source);
  const { status, stderr } = spawnSync(process.execPath, ["scripts/check-imports.ts", `${box.dir}/src`], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`${file} may not import`)]);
});

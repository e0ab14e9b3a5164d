// What follows from a client's declaration, on a made-up client with hooks, a plugin and an optional server.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planOf } from "../../src/hosts/cli/setup/plan.ts";
import { readRecord } from "../../src/hosts/cli/setup/record.ts";
import { launch } from "../../src/hosts/shared/setup.ts";
import { BIN } from "../support/inbox.ts";
import { home } from "./rig.ts";

const [SETTINGS, PLUGIN] = [".client/settings.json", ".client/plugins/ask.js"];
const THEIRS = { command: "say", args: ["done"] };

function client(settings = { hooks: { Stop: [{ hooks: [THEIRS] }] } }) {
  const box = home({ [SETTINGS]: settings });
  const file = box.path(SETTINGS);
  const declaration = ({ approvals, mcp }) => ({
    parts: [
      { file, at: ["hooks", "Stop"], entry: { hooks: [launch("stop")] } },
      { file, at: ["hooks", "Ask"], entry: { matcher: approvals ? "*" : "Ask", hooks: [launch("ask")] } },
      { file: box.path(PLUGIN), text: `import "${BIN}";\n` },
      ...(mcp ? [{ file, at: ["servers", "ask"], value: launch("mcp") }] : []),
    ],
  });
  const data = () => JSON.parse(box.read(SETTINGS));
  const change = (edit) => {
    const value = data();
    edit(value);
    box.write(SETTINGS, value);
  };
  return { box, declaration, data, change, setup: (goal) => box.declare(declaration, goal) };
}

test("an option holds until it is turned off, and its parts come and go with it", () => {
  const { box, data, setup } = client();
  const before = box.snapshot();
  const state = () => [data().hooks.Ask.map(({ matcher }) => matcher), Object.keys(data())];
  setup();
  expect(state()).toEqual([["Ask"], ["hooks"]]);
  setup({ approvals: true, mcp: true });
  expect(setup().files).toEqual([]);
  expect(state()).toEqual([["*"], ["hooks", "servers"]]);
  setup({ approvals: false, mcp: false });
  expect(state()).toEqual([["Ask"], ["hooks"]]);
  setup("remove");
  expect(box.snapshot()).toEqual(before);
});

test("a hook that the person changed is not added again, and theirs in our group outlives ours", () => {
  const { data, change, setup } = client({});
  setup();
  change(({ hooks }) => {
    hooks.Stop[0].hooks[0].timeout = 5;
    hooks.Ask[0].hooks.push(THEIRS);
  });
  expect(setup().files).toEqual([]);
  setup("remove");
  expect(data()).toEqual({ hooks: { Ask: [{ matcher: "Ask", hooks: [THEIRS] }] } });
});

test("a hook that was deleted, or whose Node is gone, comes back once", () => {
  const { data, change, setup } = client();
  setup();
  const whole = data();
  change(({ hooks }) => {
    hooks.Stop.pop();
    hooks.Ask[0].hooks[0].command = "/gone/node";
  });
  setup();
  expect(data()).toEqual(whole);
});

test("a file of ours that the person changed stays, and another program's is never replaced", () => {
  const { box, setup } = client();
  setup();
  const changed = `${box.read(PLUGIN)}// mine\n`;
  box.write(PLUGIN, changed);
  setup();
  expect(setup("remove").notes).toEqual([expect.stringMatching(/ask\.js stays, since you have changed it/)]);
  expect(box.read(PLUGIN)).toBe(changed);
  box.write(PLUGIN, "theirs");
  expect(setup).toThrow("it is another program's");
});

test("without the record, our parts are still found, and approvals are not assumed", () => {
  const { box, data, setup } = client();
  setup({ approvals: true, mcp: true });
  writeFileSync(join(box.data, "setup.json"), '{"v":1,"installed":{}}');
  setup();
  expect([data().hooks.Ask.map(({ matcher }) => matcher), data().servers.ask.args[1]]).toEqual([["Ask"], "mcp"]);
  setup("remove");
  expect([data(), box.read(PLUGIN)]).toEqual([{ hooks: { Stop: [{ hooks: [THEIRS] }] } }, undefined]);
});

test("a file that is saved while the person reads the plan is left as it is", () => {
  const { box, declaration } = client();
  const plan = planOf("made-up", "Made-up", declaration, box.context, {});
  box.write(SETTINGS, "{}");
  expect(plan.apply).toThrow("it was saved meanwhile");
  expect(box.read(SETTINGS)).toBe("{}");
});

test("--approvals is refused where it would change nothing", () => {
  expect(() => home().declare(() => ({ parts: [] }), { approvals: true })).toThrow("has no prompts");
});

test("a record of version 1 opens, and a later one is never replaced", () => {
  const { box, setup } = client();
  mkdirSync(box.data);
  cpSync(join(import.meta.dirname, "../fixtures/setup-format-1"), box.data, { recursive: true });
  expect(Object.values(readRecord(box.data)).map(({ parts }) => parts.length)).toEqual([1, 2]);
  writeFileSync(join(box.data, "setup.json"), '{"v":2}');
  expect(setup).toThrow("from a later version");
});

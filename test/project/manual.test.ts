// Runs the manual's examples as they stand on its pages, in a home folder of their own.
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/hosts/cli/commands.ts";
import { otherServer } from "../setup/rig.ts";
import { BIN, machine } from "../support/inbox.ts";
import { ask, DATABASE, sandbox } from "../support/pi.ts";
import { ROOT, textOf } from "../support/sandbox.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md") && name !== "benchmarks.md");
const MANUAL = ["README.md", ...PAGES.map((name) => `docs/${name}`)].map(read).join("\n");
const FENCE = /^```(\w+)\n(.*?)\n```$/gms;
const BLOCKS = [...MANUAL.matchAll(FENCE)].map(([, language, code]) => ({ language, code }));

function blockWith(words) {
  const found = BLOCKS.filter(({ code }) => code.includes(words));
  expect(found, `the example with "${words}"`).toHaveLength(1);
  return found[0].code;
}

/** A person's shell. `programs` stand in for those that would leave the machine, each as a line of shell. */
function computer(programs = {}, options = {}) {
  const box = sandbox(options);
  const processes = machine();
  const all = {
    "ask-anywhere": `exec "${process.execPath}" "${BIN}" "$@"`,
    pi: `exec "${process.execPath}" "${box.pi.join('" "')}" "$@"`,
    ...programs,
  };
  for (const [name, line] of Object.entries(all))
    chmodSync(box.write(`.local/bin/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
  const env = { ...box.env, PATH: `${join(box.dir, ".local/bin")}:/usr/bin:/bin` };
  /** Resolves to the output, and fails unless the exit status is 0. */
  async function sh(line) {
    const program = ["bash", "-o", "pipefail", "-c"];
    const { code, stdout, stderr } = await processes.start([line], { program, cwd: box.cwd, env }).ended;
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  }
  async function each(example) {
    const outputs = [];
    for (const line of example.split("\n")) outputs.push(await sh(line));
    return outputs;
  }
  /** Has a script ask. Resolves to the request's id, and the promise of the result. */
  async function asking(call) {
    const result = sh(`ask-anywhere ask - < ${box.write("call.json", call)}`).then(JSON.parse);
    const [{ id }] = await box.listed(1);
    return { id, result };
  }
  return { box, sh, each, asking, processes };
}

/** Runs Pi with nobody there, so that it leaves a question in the pending file. */
async function withPendingFile() {
  const { box, sh } = computer({}, { script: [ask(DATABASE)] });
  await sh('pi -p "set up the storage"');
  return { box, sh };
}

/** How each example is run, by words that only it has. */
const EXAMPLES = {
  // demo.test.ts and install.test.ts run the demo and the install line.
  "npm run demo"(example) {
    const names = [...example.matchAll(/^npm (?:run )?(?!ci )(\S+)/gm)].map(([, name]) => name);
    expect(names).toHaveLength(2);
    expect(Object.keys(JSON.parse(read("package.json")).scripts)).toEqual(expect.arrayContaining(names));
  },

  async "ask-anywhere doctor"(example) {
    const { box, sh } = computer({ claude: "true" });
    const settings = [];
    for (const line of example.split("\n")) {
      await sh(line);
      settings.push(box.read(".claude/settings.json") ?? "");
    }
    expect(settings.map((each) => each.includes("hook claude"))).toEqual([true, true, true, false, false]);
    expect(settings.map((each) => each.includes("--approvals"))).toEqual([false, true, true, false, false]);
  },

  async "$ ask-anywhere list"(example) {
    const { sh, asking } = computer();
    const parts = { question: "Which parts?", options: ["Auth", "Billing", "Search"], multiple: true };
    const { id, result } = await asking({ questions: [DATABASE, parts] });
    const withoutAgeAndAsker = (line) => line.replace(/ {2}\S+( {2}waiting {2}).*? {2}/, "$1");
    const [, ...steps] = example.replaceAll("k3f9a2xq", id).split(/^\$ /m);
    for (const [command, shown] of steps.map((step) => step.split("\n")))
      expect(withoutAgeAndAsker((await sh(command)).split("\n")[0])).toBe(withoutAgeAndAsker(shown));
    expect((await result).answers).toMatchObject([{ selected: ["SQLite"] }, { selected: ["Auth", "Search"] }]);
  },

  async "pass show"(example) {
    const { sh, asking } = computer({ pass: "echo made-up-key" });
    const { id, result } = await asking({ questions: [{ question: "Which key?", secret: true }] });
    await sh(example.replace("k3f9a2xq", id));
    expect(readFileSync((await result).answers[0].secret, "utf8")).toBe("made-up-key");
  },

  async "serve --background"(example) {
    const { box, each, processes } = computer();
    processes.running.push({ close: () => box.command("serve", "--stop") });
    // The usual port may be taken by the person who runs this.
    const [served, paired] = await each(example.replace("--background", "--background --port 0"));
    const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(served);
    expect(paired).toContain(`${address}#pair=`);
    await expect(fetch(address)).rejects.toThrow();
  },

  async "link devbox"(example) {
    const there = 'PI_CODING_AGENT_DIR="$HOME/far" exec "$@"';
    const { each, sh } = computer({ ssh: `shift; ${there}`, docker: `shift 3; ${there}` });
    expect((await each(example))[2]).toMatch(/^devbox .*\n +up.*\nbox .*\n +up/);
    expect(await sh("ask-anywhere links")).not.toMatch(/^box/m);
  },

  async "confirm "(example) {
    const { box, sh } = computer();
    box.write("project/CHANGELOG.md", "# Changes\n");
    chmodSync(box.write("project/deploy", "#!/bin/sh\ntouch deployed\n"), 0o755);
    const outputs = [];
    for (const [index, line] of example.split("\n").entries()) {
      const output = sh(line);
      const [{ id }] = await box.listed(1);
      await sh(`ask-anywhere answer ${id} ${["Yes", "us"][index]}`);
      outputs.push(await output);
    }
    expect([existsSync(join(box.cwd, "deployed")), outputs[1]]).toEqual([true, "us\n"]);
  },

  async "pi -c -p"(example) {
    const { box, sh } = await withPendingFile();
    const file = "project/.pi/pending-questions.json";
    box.write(file, box.read(file).replace('"answer": null', '"answer": "sqlite"'));
    await sh(example);
    expect((await box.results(3)).at(-1).answers).toMatchObject([{ selected: ["SQLite"] }]);
  },

  async "pi -p @"(example) {
    const { box, sh } = await withPendingFile();
    await sh(example);
    expect((await box.request(3)).map(textOf).join("\n")).toMatch(/Which database\?.*I prefer PostgreSQL/s);
    expect(await box.listed(0)).toEqual([]);
  },

  async '"notifyCommand"'(example) {
    const posts = [];
    const port = await otherServer(async (request, response) => response.end(void posts.push(await text(request))));
    const settings = JSON.parse(example);
    settings.ntfy.url = `http://127.0.0.1:${port}${new URL(settings.ntfy.url).pathname}`;
    const { box, sh } = computer({ "notify-send": 'printf "%s" "$2" > "$HOME/notified"' }, { ask: settings });
    await sh("ask-anywhere notify");
    expect(posts).toHaveLength(1);
    expect(box.read("notified")).toContain("test notification");
  },

  "const SCRIPT: Dialect"(example) {
    expect(read("src/hosts/cli/script/run.ts")).toContain(example);
  },
};

test.each(Object.keys(EXAMPLES))("the example with %s does what its page says", (words) =>
  EXAMPLES[words](blockWith(words)),
);

test("no shell example is left out", () => {
  const run = Object.keys(EXAMPLES).map(blockWith);
  const shells = BLOCKS.filter(({ language }) => ["sh", "console"].includes(language));
  expect(shells.filter(({ code }) => !run.includes(code))).toEqual([]);
});

test("each command and flag that the text names is in the command's help", () => {
  const named = [...MANUAL.replace(FENCE, "").matchAll(/`ask-anywhere ([a-z]+)([^`]*)`/g)];
  expect(named.length).toBeGreaterThan(5);
  for (const [whole, name, rest] of named) {
    const { usage, details } = COMMANDS[name] ?? expect.fail(`There is no ${whole}`);
    for (const flag of rest.match(/--[a-z-]+/g) ?? []) expect(`${usage} ${details}`, whole).toContain(flag);
  }
});

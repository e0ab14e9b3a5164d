import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { putAway, sandbox } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

const askAbout = (path, question = "Go ahead?") => ["ask_user", { context: `@${path}`, questions: [{ question }] }];

test("a file is shown as the reply's other calls left it, in either order, and its questions come together", async () => {
  const calls = [
    askAbout("PLAN.md"),
    ["bash", { command: "sleep 0.5; echo 'The new plan' > PLAN.md" }],
    ["write", { path: "NEW.md", content: "A new file" }],
    askAbout("NEW.md", "And this?"),
  ];
  const box = sandbox({ script: [{ calls }] });
  box.write("project/PLAN.md", "The old plan");
  const terminal = await box.terminal();
  await terminal.say("go");
  expect(await terminal.panel("Go ahead?")).toContain("The new plan");
  const shown = await Promise.all((await box.listed(2)).map(({ id }) => box.command("show", id)));
  expect(shown.map(({ stdout }) => stdout).join()).toContain("A new file");
});

test("where Pi runs the calls one by one, a file that a later call may change is not shown", async () => {
  const extensions = [join(import.meta.dirname, "../support/stand-ins/one-by-one.ts")];
  const write = ["write", { path: "PLAN.md", content: "The new plan" }];
  const script = [
    { calls: [askAbout("PLAN.md"), write, ["one_by_one", {}]] },
    { calls: [["one_by_one", {}], askAbout("PLAN.md")] },
  ];
  const box = sandbox({ script, extensions });
  box.write("project/PLAN.md", "The old plan");
  await box.run("-p", "go");
  expect(textOf((await box.request(2)).find(({ role }) => role === "toolResult"))).toMatch(/^Not asked: .* Ask again/);
  const [{ id }] = await box.listed(1);
  expect((await box.command("show", id)).stdout).toContain("The new plan");
});

test("an answer that was held says that its file has changed since", async () => {
  const box = sandbox({ script: [{ ask: { context: "@PLAN.md", question: "Go ahead?", options: ["Yes", "No"] } }] });
  box.write("project/PLAN.md", "The old plan");
  const terminal = await box.terminal();
  await terminal.say("go");
  await terminal.panel("The old plan");
  await putAway(terminal);
  await terminal.escape("Operation aborted");
  await box.command("answer", (await box.listed(1))[0].id, "Yes");
  box.write("project/PLAN.md", "The new plan");
  await terminal.say("go on");
  expect((await box.results(2)).at(-1)).toMatchObject({ status: "answered", contextChanged: true });
});

test("a shown file's text is in no file that others can read, and outlasts a change, a resume and a fork", async () => {
  const box = sandbox({ script: [{ calls: [askAbout("pay.md")] }] });
  box.write("project/pay.md", "Salaries rise by 7%");
  await box.run("-p", "go");
  const [session, pending] = [box.sessionFiles()[0], join(box.cwd, ".pi/pending-questions.json")];
  expect(JSON.parse(readFileSync(pending, "utf8")).requests[0].context).toBe("@pay.md");
  expect(statSync(pending).mode & 0o777).toBe(0o600);
  box.write("project/pay.md", "Changed since");
  for (const args of [["-c"], ["--fork", session]]) {
    const { child, events, send } = box.rpc(args);
    await until(
      () => JSON.stringify(events).includes("Salaries rise"),
      () => JSON.stringify(events),
    );
    send({ type: "export_html", outputPath: join(box.dir, "export.html") });
    await until(() => events.some(({ command }) => command === "export_html"));
    const exported = atob(/id="session-data"[^>]*>([^<]*)/.exec(box.read("export.html"))[1]);
    expect([exported.includes("resultHtmlExpanded"), exported.includes("Salaries")]).toEqual([true, false]);
    child.kill();
  }
  expect(box.sessionFiles()).toHaveLength(2);
  for (const file of [...box.sessionFiles(), pending, join(box.dir, "requests.jsonl")])
    expect(readFileSync(file, "utf8")).not.toContain("Salaries");
});

// Every kind of stop on a phone and in the command.
import { expect, test } from "vitest";
import { openStop } from "../../src/asking/stop.ts";
import { DEFAULTS } from "../../src/core/settings.ts";
import { verdictOf } from "../../src/core/stops/answers.ts";
import { approvalForm, noticeForm, replyForm } from "../../src/core/stops/forms.ts";
import { DATABASE, machine } from "../support/inbox.ts";
import { formOf } from "../support/store.ts";
import { button } from "../window/rig.ts";
import { openRequest, ownAnswer, pairedClient, serve, shows, usePhones } from "./rig.ts";

const phone = usePhones();
const heading = (page) => page.getByRole("heading", { level: 1 });
const PUSH = approvalForm({ tool: "Bash", command: "git push --force origin **main**\r", description: "Publish" });

function stopOn({ data, warn, running }, form, chat = "one") {
  const reason = { said: "The tests pass.", prompt: "Ship the login fix", branch: "main" };
  const who = { agent: "claude", cwd: "/home/me/shop", chat };
  const stop = openStop({ ...form, reason }, { data, warn, settings: { values: DEFAULTS }, who });
  running.push(stop);
  return stop;
}

test("a phone denies with a reason, dismisses a notice, and reads the reply to its Ask back", async () => {
  const box = machine();
  const page = await phone((await serve(box)).link);
  const approval = stopOn(box, PUSH);
  const notice = stopOn(box, noticeForm({ what: "Trust this folder?", where: "its terminal" }));
  const question = stopOn(box, formOf(DATABASE));

  await openRequest(page, "git push");
  for (const text of ["origin **main**⟨U+000D⟩", "shop (main)", "Ship the login fix", "The tests pass."])
    await shows(page.locator(".sheet"), text);
  await page.getByText("Allow once").tap();
  await page.getByLabel("Note on this question").fill("not on main");
  await button(page, "Submit").tap();
  await shows(page.getByRole("alert"), "cannot take a note beside “Allow once”");
  await page.getByText("Deny", { exact: true }).tap();
  await button(page, "Submit").tap();
  expect(verdictOf(await approval.answered)).toEqual({ isAllowed: false, reason: "not on main" });
  await button(page, "Back to the inbox").tap();

  await openRequest(page, "Trust this folder?");
  await shows(page.locator("main"), "Answer in its terminal");
  await button(page, "Dismiss").tap();
  await shows(heading(page), "Dismissed");
  expect((await notice.answered).outcome.status).toBe("cancelled");
  await button(page, "Back to the inbox").tap();

  await openRequest(page, DATABASE.question);
  await button(page, "Ask back").tap();
  await page.locator("#ask-back").fill("why?");
  await button(page, "Send question").tap();
  await question.answered;
  await shows(heading(page), "Question sent");
  const reply = stopOn(box, replyForm("SQLite needs no server. Is that enough?"));
  await shows(heading(page), "Is that enough?");
  await ownAnswer(page).fill("yes");
  await reply.endInClient("answered");
  await shows(heading(page), "Answered in the agent's own dialog");
  await button(page, "Back to the inbox").tap();
  await shows(heading(page), "Inbox");
});

test("an opened approval names its chat as the list does, where two ask alike", async () => {
  const box = machine();
  for (const chat of ["one", "two"]) stopOn(box, PUSH, chat);
  const { post, load } = await pairedClient(await serve(box));
  const { entries } = (await post("list")).json;
  const labels = await Promise.all(entries.map(async ({ id }) => (await load(id)).intro.label));
  expect([labels, new Set(labels).size]).toEqual([entries.map(({ label }) => label), 2]);
});

test("the command allows only on that word, and never for an agent", async () => {
  const box = machine();
  const denied = stopOn(box, PUSH);
  const [{ id, kind, command }] = JSON.parse((await box.run("list", "--json")).stdout);
  expect([kind, command]).toEqual(["approval", "git push --force origin **main**⟨U+000D⟩"]);
  for (const word of ["1", "allowed", ""]) expect((await box.run("answer", id, word)).stderr).toContain("Write allow");
  expect((await box.run("answer", "--as-agent", id, "allow")).stderr).toContain("never an agent");
  await box.run("answer", id, "deny", "not on main");
  expect(verdictOf(await denied.answered)).toEqual({ isAllowed: false, reason: "not on main" });
  const allowed = stopOn(box, PUSH);
  await box.run("answer", JSON.parse((await box.run("list", "--json")).stdout)[0].id, "Allow once");
  expect(verdictOf(await allowed.answered).isAllowed).toBe(true);
});

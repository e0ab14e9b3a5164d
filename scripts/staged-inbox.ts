// One stop of each kind, published as the agents' hooks and relays publish theirs.
import { openStop } from "../src/asking/stop.ts";
import { readCall } from "../src/core/call/read.ts";
import { SAMPLES } from "../src/core/samples.ts";
import { DEFAULTS } from "../src/core/settings.ts";
import { approvalForm, noticeForm, replyForm } from "../src/core/stops/forms.ts";
import type { Form } from "../src/core/types.ts";
import { dataDir } from "../src/system/paths.ts";

const question = (call: object): Form => readCall(call).form as Form;

const STOPS: [agent: string, project: string, branch: string, form: Form][] = [
  ["pi", "ledger", "storage", question(SAMPLES.single.call)],
  ["claude-code", "shop", "fix-login", approvalForm({ tool: "Bash", command: "git push origin fix-login" })],
  ["codex", "docs", "main", replyForm("The old guide has 14 dead links. Shall I remove them?")],
  ["opencode", "billing", "release", question(SAMPLES.multi.call)],
  ["gemini-cli", "site", "main", noticeForm({ what: "Gemini CLI asks to edit index.html", where: "its terminal" })],
];

/** Returns the way to take them out again. */
export function stageInbox(agentDir: string): () => Promise<unknown> {
  const options = { data: dataDir(agentDir), warn: console.error, settings: { values: DEFAULTS } };
  const stops = STOPS.map(([agent, project, branch, form]) =>
    openStop({ ...form, reason: { branch } }, { ...options, who: { agent, cwd: `/home/me/${project}` } }),
  );
  return () => Promise.all(stops.map((stop) => stop.close()));
}

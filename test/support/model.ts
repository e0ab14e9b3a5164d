// A Pi extension: a scripted model on pi-ai's faux provider. It takes its replies from script.json in
// ASK_TEST_DIR, one for each request, and logs each request to requests.jsonl. A conversation that begins with
// "[as NAME]", as a subagent's or a second Pi's may, has both files in the folder NAME.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fauxAssistantMessage, fauxProvider, fauxText, fauxToolCall } from "@earendil-works/pi-ai";

export default function scriptedModel(pi) {
  const path = (name) => join(process.env.ASK_TEST_DIR, name);
  const models = [
    { id: "seeing", input: ["text", "image"] },
    { id: "blind", input: ["text"] },
  ];
  const faux = fauxProvider({ provider: "scripted", models, tokenSize: { min: 100_000, max: 100_000 } });

  async function reply(context, options) {
    faux.appendResponses([reply]);
    const first = context.messages.find(({ role }) => role === "user");
    const own = /\[as (\w+)\]/.exec(JSON.stringify(first ?? ""))?.[1] ?? "";
    const log = path(join(own, "requests.jsonl"));
    const turn = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
    // A test that has seen the request may write another script, so the step is read first.
    const step = JSON.parse(readFileSync(path(join(own, "script.json")), "utf8"))[turn] ?? {
      text: `Reply ${turn + 1}.`,
    };
    appendFileSync(log, `${JSON.stringify(context)}\n`);
    while (step.after && !existsSync(path(step.after)) && !options?.signal?.aborted) await sleep(10);
    const calls = [
      ...(step.calls ?? []).map(([name, args]) => fauxToolCall(name, args)),
      ...[step.ask ?? []].flat().map((args) => fauxToolCall("ask_user", args, { id: step.callId })),
      ...(step.tool ? [fauxToolCall(step.tool, step.args)] : []),
      ...(step.runUntil
        ? [
            fauxToolCall("bash", {
              command: `until [ -e ${path(step.runUntil)} -o ! -d ${path("")} ]; do sleep 0.05; done`,
            }),
          ]
        : []),
    ];
    const text = step.text ? [fauxText(step.text)] : [];
    return fauxAssistantMessage([...text, ...calls], {
      stopReason: step.stopReason ?? (calls.length > 0 ? "toolUse" : "stop"),
    });
  }

  // The last event of Pi's start.
  pi.on("resources_discover", () => void setTimeout(() => appendFileSync(path(`ready-${process.pid}`), "")));
  faux.setResponses([reply]);
  pi.registerProvider(faux.provider);
}

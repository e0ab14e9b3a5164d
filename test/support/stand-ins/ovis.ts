// Stands in for Ovis's bridge. It keeps card.json up to date by Ovis's rules for showing a card, submits what
// appears in response.json, and logs the replies.
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

const CHANNEL = "@eko24ive/pi-ask:";
const path = (name) => `${process.env.ASK_TEST_DIR}/${name}`;
const isText = (value) => typeof value === "string" && value.length <= 12_000;
const areOptional = (...values) => values.every((value) => value === undefined || isText(value));

function fits({ title, questions }) {
  const optionFits = ({ value, label, description, preview }) =>
    isText(value) && isText(label) && areOptional(description, preview);
  const questionFits = ({ id, label, prompt, type, options }) =>
    isText(id) &&
    isText(prompt) &&
    areOptional(label) &&
    ["single", "multi", "preview"].includes(type) &&
    options.length <= 50 &&
    options.every(optionFits);
  return areOptional(title) && questions.length <= 20 && questions.every(questionFits);
}

function openCalls(branch) {
  const open = new Set();
  for (const { message } of branch) {
    if (message?.role === "toolResult") open.delete(message.toolCallId);
    if (message?.stopReason !== "toolUse") continue;
    for (const part of message.content) if (part.name === "ask_user") open.add(part.id);
  }
  return open;
}

export default function ovis(pi) {
  const flows = new Map();
  pi.events.on(`${CHANNEL}started`, (flow) => flows.set(flow.flowId, flow));
  pi.events.on(`${CHANNEL}completed`, ({ flowId }) => flows.delete(flowId));
  pi.events.on(`${CHANNEL}submit-result`, (reply) =>
    appendFileSync(path("replies.jsonl"), `${JSON.stringify(reply)}\n`),
  );
  pi.on("session_start", (_event, ctx) => {
    const timer = setInterval(() => {
      const open = openCalls(ctx.sessionManager.getBranch());
      const cards = [...flows.values()].filter(({ toolCallId }) => open.has(toolCallId));
      const card = cards.length === 1 && fits(cards[0]) ? cards[0] : null;
      writeFileSync(path("card.tmp"), JSON.stringify(card));
      renameSync(path("card.tmp"), path("card.json"));
      const written = existsSync(path("response.json")) && readFileSync(path("response.json"), "utf8");
      if (!card || !written) return;
      rmSync(path("response.json"));
      pi.events.emit(`${CHANNEL}submit`, {
        version: 1,
        requestId: "ovis",
        flowId: card.flowId,
        response: JSON.parse(written),
      });
    }, 20);
    pi.on("session_shutdown", () => clearInterval(timer));
  });
}

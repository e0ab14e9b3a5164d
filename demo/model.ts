// A Pi extension: the demo's model. It needs no key, and asks one question of every kind.
import {
  type AssistantMessage,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
  type Message,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { SAMPLES } from "../src/core/samples.ts";

type Call = Parameters<typeof fauxToolCall>[1];

const LATER = { wait: false, question: "What should I call the branch?", guess: "ledger-storage" };

const { context: PLAN, questions: APPROVAL } = SAMPLES.plan.call;
const REVISED_PLAN = PLAN.replace("in one transaction", "in batches of 10,000").replace(
  "Delete `entries.json` and its backups.",
  "Keep `entries.json` for a month, and then delete it.",
);
const REVIEW = { context: "@PLAN.md", questions: APPROVAL };

const ASKED_AGAIN = {
  questions: SAMPLES.single.call.questions.map((question) => ({ ...question, guess: "PostgreSQL, for its replicas" })),
};

const SUBAGENT_TASK = "Tidy the database.";
const FROM_SUBAGENT = {
  header: "Old table",
  question: "Drop the table customers_old? I found no backup of it.",
  options: ["Keep it", "Drop it"],
  guess: "Keep it",
};

const TOUR: [says: string, call: Call, besides?: { tool?: string; plan?: string }][] = [
  ["One choice. **Enter** takes my guess; or just type your own answer.", SAMPLES.single.call],
  ["Several choices. **Space** or a digit ticks, and **Ctrl+N** adds a note.", SAMPLES.multi.call],
  ["Free text, in Pi's own editor. **Esc** puts it away, and **Alt+A** brings it back.", SAMPLES.text.call],
  ["A long list. Type to search it.", SAMPLES.search.call],
  ["Previews. **Shift+Down** scrolls, and **Ctrl+O** expands.", SAMPLES.preview.call],
  ["Context, with a table and a diagram. **Ctrl+T** asks me something back.", SAMPLES["readable-context"].call],
  ["A questionnaire. **Tab** switches, and **Shift+Tab** goes straight to Submit.", SAMPLES["kitchen-sink"].call],
  ["A plan to review. **Ctrl+O** opens the reader, where **Ctrl+N** comments on a line.", REVIEW, { plan: PLAN }],
  ["Its second round. **Ctrl+O** shows what I changed, beside your comments.", REVIEW, { plan: REVISED_PLAN }],
  ["My first question again, with another guess. What you decided is remembered, and **Alt+P** pins it.", ASKED_AGAIN],
  ["A secret. Type anything: I get only the path of a file.", SAMPLES.secret.call],
  ["Now a subagent, in a process of its own. Its question comes to this panel.", {}, { tool: "subagent" }],
  [
    "A visual. It opens in a window if there is a display; **Ctrl+R** opens any question there.",
    SAMPLES["html-decision"].call,
  ],
  ["This one does not block me.", LATER],
];

const ENDING = `That was every kind. Try \`/decisions\`, \`/inbox\`, \`#\`, \`/ask-settings\` or \`/ask-debug\`; Ctrl+D leaves. And \`/ask\` turns prose like this into a form:

Which surface do you prefer?

1. **The panel** — never leaves the keyboard
2. **The window** — has room for pictures`;

function textOf({ content }: Message): string {
  return typeof content === "string"
    ? content
    : content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** The subagent asks its one question, and reports the result. */
function replyAsSubagent(last: string): AssistantMessage {
  if (last !== SUBAGENT_TASK && !last.startsWith('{"status":"clarify"'))
    return fauxAssistantMessage(`I was told: ${last}`);
  return fauxAssistantMessage(fauxToolCall("ask_user", FROM_SUBAGENT), { stopReason: "toolUse" });
}

/** The place in the tour is read from the transcript, so it follows /reload and /tree. */
function reply(messages: Message[]): AssistantMessage {
  const last = textOf(messages.at(-1) as Message);
  if (messages.some((message) => textOf(message) === SUBAGENT_TASK)) return replyAsSubagent(last);
  const said = messages.filter(({ role }) => role === "assistant").map(textOf);
  const next = TOUR.findLastIndex(([says]) => said.some((text) => text.endsWith(says))) + 1;
  const status = /^\{"status":"(\w+)"/.exec(last)?.[1];
  const step = TOUR[status === "clarify" ? next - 1 : next];
  if (!step && status === "pending") return fauxAssistantMessage("I would work on now. Your answer resumes me.");
  if (!step) return fauxAssistantMessage(ENDING);
  const lead =
    status === "clarify" ? "A real model would answer that. Here is the question again, with your picks.\n\n" : "";
  const [says, call, { tool = "ask_user", plan } = {}] = step;
  const writing = plan ? [fauxToolCall("write", { path: "PLAN.md", content: plan })] : [];
  return fauxAssistantMessage([fauxText(lead + says), ...writing, fauxToolCall(tool, call)], { stopReason: "toolUse" });
}

export default function demoModel(pi: ExtensionAPI): void {
  const faux = fauxProvider({ provider: "scripted", models: [{ id: "demo", input: ["text", "image"] }] });
  const respond = ({ messages }: { messages: Message[] }): AssistantMessage => {
    faux.appendResponses([respond]);
    return reply(messages);
  };
  faux.setResponses([respond]);
  pi.registerProvider(faux.provider);
  pi.registerTool({
    name: "subagent",
    label: "Subagent",
    description: "Runs a second Pi, without an interface",
    parameters: { type: "object", properties: {} } as ToolDefinition["parameters"],
    async execute(_id, _args, signal) {
      const options = ["--model", "scripted/demo", "--no-session", "--name", "cleaner", "-p", SUBAGENT_TASK];
      const { stdout, stderr } = await pi.exec(process.execPath, [process.argv[1] as string, ...options], { signal });
      return { content: [{ type: "text", text: stdout || stderr }], details: undefined };
    },
  });
}

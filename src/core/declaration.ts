// What the model is told about the tool. The lean form goes into every request, so every word counts.
import type { JsonObject } from "./json.ts";
import type { Settings } from "./settings.ts";

export const TOOL_NAME = "ask_user";

const LEAN = "Ask the user to decide or clarify, instead of asking in prose. Look up facts yourself.";

const FULL = `${LEAN}
Ask before a choice that is costly to undo or a matter of taste, and put related questions in one call. Give a guess whenever you have one: it is accepted with one key, and assumed when nobody is there. Do not add an "Other" option; the user can always type. Set wait to false when you have other work to do meanwhile.
Inside html, scripts run without network and may call pi.barChart(selector, [{label,value}], {title,highlightIndex,showValues}), pi.pieChart(selector, [{label,value}], {title,donut,showLegend}), pi.table(selector, headers, rows, {title,highlightColumn}), pi.prosCons(selector, pros, cons, {title}), pi.timeline(selector, [{date,title,status:"complete"|"current"|"pending"}], {title}) and pi.metrics(selector, [{label,value,change,trend}], {title}). Colour with hsl(var(--primary)), --foreground and --background.`;

const text = (description?: string): JsonObject => ({ type: "string", description });
const flag = (description?: string): JsonObject => ({ type: "boolean", description });
const list = (properties: JsonObject, required?: string[], description?: string): JsonObject => ({
  type: "array",
  description,
  items: { type: "object", properties, required },
});

export function declaration({ guidance, wait }: Settings): { description: string; parameters: JsonObject } {
  const full = <Value>(value: Value): Value | undefined => (guidance === "full" ? value : undefined);
  const option = {
    label: text(),
    description: text(),
    preview: text(full("Code, a diff or Markdown, shown beside the option")),
  };
  const question = {
    question: text(),
    header: text(full("Short tab label")),
    options: list(option, full(["label"]), full("Omit for free text")),
    multiple: flag(),
    guess: text("Label first, then why"),
    required: flag(full("Cannot be skipped")),
    secret: flag(full("For a key or a password: you get the path of a file that holds it")),
    ...full({
      placeholder: text("Hint in the empty text field"),
      allowFreeform: flag("false: no own answer"),
      allowComment: flag("Show the note field open"),
    }),
  };
  const properties = {
    questions: list(question, ["question"]),
    context: text(
      full("Markdown/Mermaid, or @file to show a file without repeating it") ?? "Markdown/Mermaid or @file",
    ),
    html: text("Visual aid"),
    wait: wait === "model" ? flag("false: keep working") : undefined,
    // A pending result advises this field, and a strict provider lets a model send only what is declared.
    // Pi leaves strictness to the provider: its Codex route sends `strict: null`, and its Responses route mostly none.
    withdraw: text(full("Id of a pending request to take back")),
    ...full({
      title: text(),
      followCursor: flag("Open the window at the pointer"),
    }),
  };
  // `questions` is not required, because a withdrawal has none.
  return { description: full(FULL) ?? LEAN, parameters: JSON.parse(JSON.stringify({ type: "object", properties })) };
}

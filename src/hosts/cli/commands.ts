// The subcommands. Each is loaded only when it runs.
import type { Run } from "./command.ts";
import { TARGETS } from "./setup/targets.ts";

export interface Subcommand {
  /** What follows the name. */
  usage: string;
  summary: string;
  /** More for the command's own --help. */
  details?: string;
  load(): Promise<{ run: Run }>;
}

const SCRIPT_FLAGS = [
  "--context TEXT|@PATH    Show this with the question.",
  "--timeout SECONDS       Give up after this long.",
  "--key NAME              Leave the question open when this run ends, for the next run with this key in this folder.",
].join("\n");

export const COMMANDS: Record<string, Subcommand> = {
  list: { usage: "[--json]", summary: "List the open and queued requests", load: () => import("./list.ts") },
  show: { usage: "ID", summary: "Print one request whole, with its draft", load: () => import("./show.ts") },
  answer: {
    usage: "[--as-agent] ID ANSWER…",
    summary: "Answer a request, with one argument for each question",
    details: [
      'An answer is a label, an option\'s number, several of those with commas between, or your own text. "" skips.',
      "It replaces an answer that is queued. An agent may answer only with --as-agent, and the result then says so.",
      "A secret is never an argument: write - in its place and pipe the value in, or run ask-anywhere in a terminal.",
    ].join("\n"),
    load: () => import("./answer.ts"),
  },
  cancel: {
    usage: "ID",
    summary: "Take back a request's queued answer, or else dismiss the request",
    load: () => import("./cancel.ts"),
  },
  ask: {
    usage: "QUESTION [--option LABEL]…",
    summary: "Ask from a script, wait, and print the result as JSON",
    details: [
      "--guess TEXT            Recommend an answer. It is never assumed.",
      SCRIPT_FLAGS,
      "",
      "With - as the question, stdin holds a whole ask_user call as JSON.",
      "The exit status is 0 only if it was answered, and 3 if it was dismissed, skipped, asked back or timed out.",
    ].join("\n"),
    load: () => import("./script/ask.ts"),
  },
  confirm: {
    usage: "QUESTION",
    summary: "Ask for Yes or No. The exit status is 0 only for Yes, and else 3",
    details: SCRIPT_FLAGS,
    load: () => import("./script/confirm.ts"),
  },
  decisions: {
    usage: "[WORDS] [OPTION]…",
    summary: "Search what was decided in this project, or pin, unpin or forget a decision",
    details: [
      "--all       Search every project.",
      "--json      Print JSON.",
      "--markdown  Print a decision log to commit.",
      "",
      "decisions pin ID     Give it to every new session in its project. unpin ID ends that.",
      "decisions forget ID  Remove it from the record.",
    ].join("\n"),
    load: () => import("./decisions.ts"),
  },
  serve: {
    usage: "[OPTION]…",
    summary: "Serve the inbox as a page, for a phone or another computer",
    details: [
      "--port N       Listen on this port instead of 27550.",
      "--url ADDRESS  Admit the https:// address of tailscale serve, or of another proxy, and use it in links.",
      "--lan          Listen on the local network too. That is not encrypted.",
      "--background   Keep serving with these options, or else the last ones. Whoever asks starts it again if it is down.",
      "--stop         End that.",
    ].join("\n"),
    load: () => import("./serve/index.ts"),
  },
  pair: { usage: "", summary: "Print a link that pairs one more browser", load: () => import("./serve/pair.ts") },
  devices: {
    usage: "[revoke NAME]",
    summary: "List the paired browsers, or cut one off",
    load: () => import("./serve/devices.ts"),
  },
  link: {
    usage: "NAME -- COMMAND…",
    summary: "Add another machine's inbox to this one",
    details: [
      "COMMAND runs ask-anywhere there, without a prompt. That machine can neither see nor answer anything here.",
      "",
      "  ask-anywhere link devbox -- ssh devbox ask-anywhere",
      "  ask-anywhere link box -- docker exec -i box ask-anywhere",
    ].join("\n"),
    load: () => import("./links/link.ts"),
  },
  links: { usage: "", summary: "List the links, and whether each is up", load: () => import("./links/links.ts") },
  unlink: { usage: "NAME", summary: "Remove a link", load: () => import("./links/unlink.ts") },
  notify: {
    usage: "",
    summary: "Send a test notification through ntfy and notifyCommand",
    load: () => import("./notify.ts"),
  },
  mcp: {
    usage: "[--wait SECONDS]",
    summary: "Serve ask_user to another agent, as an MCP server on stdio",
    details: "A call returns pending after --wait seconds (50), and the model calls again. setup registers the server.",
    load: () => import("./mcp.ts"),
  },
  hook: {
    usage: "NAME …",
    summary: "Take an event of Claude Code, Codex or Gemini CLI. setup registers this",
    load: () => import("./hook.ts"),
  },
  relay: {
    usage: "NAME …",
    summary: "Follow Codex or opencode while it runs. Its hook or plugin starts this",
    load: () => import("./relay.ts"),
  },
  setup: {
    usage: "[NAME] [OPTION]…",
    summary: "Put this command on the PATH, and connect your agents and your phone",
    details: [
      "Without NAME it guides you through all that it finds. It shows each change and asks first.",
      "",
      ...Object.entries(TARGETS).map(([name, { title }]) => `  ${name.padEnd(11)}  ${title}`),
      "",
      "--yes        Do not ask. Without NAME, this leaves out the phone.",
      "--remove     Take out what setup put in for NAME.",
      "--approvals  Answer the client's permission prompts in the inbox too, until --no-approvals.",
      "--mcp        Add the MCP tool although the client's own questions reach the inbox, until --no-mcp.",
    ].join("\n"),
    load: () => import("./setup/index.ts"),
  },
  doctor: {
    usage: "",
    summary: "Check the whole setup, and say how to mend each fault",
    load: () => import("./doctor/index.ts"),
  },
  uninstall: {
    usage: "[--purge] [--yes]",
    summary: "Take out all that setup put in",
    details: "Your answers, decisions and pairings stay, unless --purge is given. --yes does not ask first.",
    load: () => import("./setup/uninstall.ts"),
  },
};

// The variables by which a command knows that an agent's tool runs it. They prevent accidents, and stop no attacker.

/** Pi sets its own only for a model's commands, and not for the person's `!` commands. */
const MARKS = ["PI_SESSION_ID", "CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE"];

/** The name of the variable which shows that an agent runs this process, if any does. */
export function agentMark(): string | undefined {
  return MARKS.find((name) => process.env[name]);
}

/** The environment for a command of the person's own, which an agent's process only starts. */
export function withoutAgentMarks(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !MARKS.includes(name)));
}

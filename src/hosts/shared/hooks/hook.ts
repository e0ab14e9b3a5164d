// One run of a client's hook. It is on the path of the client's every turn, so it loads little.

export interface HookEvent extends Record<string, unknown> {
  hook_event_name: string;
  session_id: string;
  cwd: string;
}

export interface Hook {
  event: HookEvent;
  /** The folder whose project has the session's decisions. `event.cwd` may follow the model's `cd`. */
  projectDir: string;
  agentDir: string;
  /** Our folder in the agent directory. */
  data: string;
  /** Permission prompts can be answered in the inbox. */
  takesApprovals: boolean;
  /** The ids of the client's process, and of the shell that the client waits for. */
  client: number;
  shell: number;
  /** Ends the hook for the client, with this as its output. This process runs on. Only the first call counts. */
  release(output?: object): void;
  isReleased: boolean;
  warn(message: string): void;
}

/** A client's hook.ts exports this as `onEvent`. If it throws, the client goes on as if there were no hook. */
export type OnEvent = (hook: Hook) => void | Promise<void>;

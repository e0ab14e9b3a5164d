import type { EventBus, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Signal } from "./attention.ts";

export function herdrSignal(events: EventBus): Signal {
  return (label) => {
    events.emit("herdr:blocked", { active: true, label });
    return () => events.emit("herdr:blocked", { active: false });
  };
}

/** Pi reports `blocked` only for an open dialog, and the panel may be put away. So an unseen overlay stands in. */
export function programStatusSignal(ui: ExtensionUIContext, terminal: object): Signal {
  return (message) => {
    // Any overlay pads the screen in regular mode, so there is none for a terminal that Pi found to have no status.
    const found = terminal as { programStatusSupported?: boolean; programStatusQueryPending?: boolean };
    if (found.programStatusSupported === false && !found.programStatusQueryPending) return undefined;
    let close: (() => void) | undefined;
    void ui.custom<void>(
      (_tui, _theme, _keys, done) => {
        close = done;
        return { render: () => [], invalidate: () => {} };
      },
      {
        overlay: true,
        overlayOptions: { nonCapturing: true, visible: () => false },
        blocked: { kind: "question", message },
      },
    );
    return () => close?.();
  };
}

/** Terminals know one of three notification sequences, and some would show two. */
function notification(text: string, env: NodeJS.ProcessEnv): string {
  if (env.KITTY_WINDOW_ID) return `\x1b]99;;Pi: ${text}\x1b\\`;
  if (env.TERM_PROGRAM === "iTerm.app") return `\x1b]9;Pi: ${text}\x07`;
  return `\x1b]777;notify;Pi;${text.replaceAll(";", ",")}\x07`;
}

/** Rings once for a request, however often the agent comes to rest on it. */
export function bellSignal(write: (data: string) => void, isOn: () => boolean): Signal {
  const rung = new Set<string>();
  return (label, requestId) => {
    if (isOn() && !rung.has(requestId)) write(`\x07${notification(label, process.env)}`);
    rung.add(requestId);
    return undefined;
  };
}

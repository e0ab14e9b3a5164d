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

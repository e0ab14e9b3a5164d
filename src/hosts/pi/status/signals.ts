import type { EventBus } from "@earendil-works/pi-coding-agent";
import type { Signal } from "./attention.ts";

export function herdrSignal(events: EventBus): Signal {
  return (label) => {
    events.emit("herdr:blocked", { active: true, label });
    return () => events.emit("herdr:blocked", { active: false });
  };
}

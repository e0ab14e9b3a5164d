/** What a notification says. `notifyCommand` reads it as it stands here. */
export interface RingNotice {
  event: "waiting" | "settled";
  id: string;
  project: string;
  question: string;
}

/** A channel that takes longer has failed. */
export const RING_LIMIT_MS = 5000;

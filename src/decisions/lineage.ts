// Which of the record's decisions are on a conversation's branch, in a client that keeps no journal of ours.

/** Two ISO times. */
export interface Period {
  from: string;
  to: string;
}

/** Later than every ISO time. */
export const FOREVER = "9";

/** A session's decisions, but for those made in the `gaps`. */
export interface Stretch {
  session: string;
  gaps: Period[];
}

/** The conversation's own session, and then those that it was forked from. */
export type Lineage = [own: Stretch, ...ancestors: Stretch[]];

export function isWithin(periods: Period[], at: string): boolean {
  return periods.some(({ from, to }) => from <= at && at < to);
}

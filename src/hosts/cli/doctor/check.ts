import type { Context } from "../command.ts";

export interface Finding {
  /** What was looked at. */
  subject: string;
  text: string;
  /** Only a fault has one. */
  cure?: string;
}

/** Changes nothing. An error that it throws is reported as a fault. */
export type Check = (context: Context) => Finding[] | Promise<Finding[]>;

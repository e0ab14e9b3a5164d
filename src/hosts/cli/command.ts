// What a subcommand is, and the ways in which one fails.

import { type ParseArgsOptionsConfig, parseArgs } from "node:util";
import { clean, errorText } from "../../core/text.ts";
import { agentMark } from "../../system/agent-marks.ts";

export interface Context {
  /** The arguments after the subcommand's name. */
  args: string[];
  agentDir: string;
  /** Our folder in the agent directory. */
  data: string;
}

/** A subcommand's file exports this as `run`. Any error that it throws is printed, and is exit status 1. */
export type Run = (context: Context) => void | Promise<void>;

/** The command was called wrongly: exit status 2. */
export class UsageError extends Error {}

type Parsed<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options; allowPositionals: true }>
>;

/** `most` is how many arguments there may be besides the options. */
export function parse<const Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  most = 0,
): Parsed<Options> {
  let parsed: Parsed<Options>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true, allowNegative: true });
  } catch (error) {
    throw new UsageError(errorText(error));
  }
  const extra = parsed.positionals[most];
  if (extra !== undefined) throw new UsageError(`Unexpected argument "${extra}".`);
  return parsed;
}

export const FLAG = { type: "boolean" } as const;

/** The arguments before the first `--`, and those after it. */
export function splitAtDashes(args: string[]): [before: string[], after: string[]] {
  const end = args.indexOf("--");
  return end < 0 ? [args, []] : [args.slice(0, end), args.slice(end + 1)];
}

/** The value of a flag that takes seconds. */
export function secondsOf(flag: string, value: string, most: number): number {
  if (/^\d+(\.\d+)?$/.test(value) && Number(value) <= most) return Number(value);
  throw new UsageError(`${flag} must be a number of seconds from 0 to ${most}, and is "${value}".`);
}

/** Throws if an agent's tool runs this command, so that a model cannot settle a question by accident. */
export function refuseAgent(advice: string): void {
  const mark = agentMark();
  if (mark) throw new Error(`An agent runs this command (${mark} is set), so nothing was changed. ${advice}`);
}

/** Prints lines, with nothing in them that a terminal would obey. */
export function print(text: string): void {
  process.stdout.write(`${clean(text)}\n`);
}

/** A line for each row, with the cells in columns. */
export function tableText(rows: string[][]): string {
  const widthOf = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.slice(0, -1).map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n");
}

/** JSON that `print` leaves whole: what a terminal would obey is escaped, and so reads back as it was. */
export function jsonText(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped);
}

export function warn(message: string): void {
  process.stderr.write(`ask-anywhere: ${clean(message)}\n`);
}

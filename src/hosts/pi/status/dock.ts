// The line under the editor, and the notice above it while a question leaves the keyboard alone.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { headline } from "../../../core/background.ts";
import { plainText } from "../../../core/inline.ts";
import { sourceText } from "../../../core/source.ts";
import { brief, plural } from "../../../core/text.ts";
import type { RequestState } from "../../../store/requests.ts";

export interface DockState {
  open: number;
  next?: RequestState;
  /** Whether a panel is on screen. `next` is then the request after it. */
  isShown: boolean;
  isBlocking: boolean;
  /** Assumptions that await review. */
  assumptions: number;
  /** Answers that wait for the person's next message. */
  queued?: number;
  /** Open requests of other sessions. */
  elsewhere?: number;
  /** The person has sent a message since a question was asked, and may have answered it there. */
  mayBeAnswered?: boolean;
  shortcut: string;
}

export function nextHeader({ next }: DockState): string {
  return next ? brief(plainText(next.request.title ?? next.request.questions[0]?.header ?? ""), 60) : "";
}

/** Plain parts of the line: what waits, and how to get to it. */
export function dockParts(state: DockState): [what: string, how: string] | undefined {
  const { open, assumptions, queued = 0, elsewhere = 0, mayBeAnswered, shortcut, isShown } = state;
  const isWaiting = open > (isShown ? 1 : 0);
  if (isShown && !isWaiting) return undefined;
  const opens = [shortcut, "/question"].filter(Boolean).join(" or ");
  const parts = [
    isWaiting && {
      what: `${plural(open, "question")} waiting · ${open > 1 ? "next: " : ""}${nextHeader(state)}`,
      how: mayBeAnswered ? `${opens} · /question clear` : opens,
    },
    queued > 0 && {
      what: `${plural(queued, "answer")} queued for your next message`,
      how: elsewhere === 0 && "/inbox",
    },
    assumptions > 0 && { what: `${plural(assumptions, "assumption")} to review`, how: !isWaiting && "/decisions" },
    elsewhere > 0 && { what: `${elsewhere} waiting elsewhere`, how: "/inbox" },
  ].filter((part) => part !== false);
  if (parts.length === 0) return undefined;
  return [parts.map(({ what }) => what).join(" · "), parts.flatMap(({ how }) => how || []).join(" · ")];
}

export function dockLines(state: DockState, theme: Theme, width: number): string[] {
  const parts = dockParts(state);
  if (!parts) return [];
  const how = width < 60 ? (parts[1].split(" ")[0] ?? "") : parts[1];
  const what = truncateToWidth(parts[0], Math.max(12, width - visibleWidth(how) - 5), "…");
  const line = `${theme.fg(state.isBlocking ? "warning" : "accent", "●")} ${theme.fg("muted", what)}  ${theme.fg("dim", how)}`;
  return [truncateToWidth(line, width, "…")];
}

export function noticeLines({ next, shortcut }: DockState, theme: Theme, width: number, isTyping: boolean): string[] {
  if (!next) return [];
  const more = next.request.questions.length - 1;
  const question =
    plainText(brief(headline(next.request), 300)) + (more > 0 && !next.request.title ? ` (+${more})` : "");
  const from = next.source ? theme.fg("muted", `  from ${sourceText(next.source)}`) : "";
  const how = isTyping
    ? `Opens when you send your message, or now with ${shortcut}`
    : `Open it with enter or ${shortcut}`;
  return [` ${theme.fg("accent", "?")} ${theme.bold(question)}${from}`, `   ${theme.fg("dim", how)}`].map((line) =>
    truncateToWidth(line, width, "…"),
  );
}

// The line under the editor, and the notice above it while a question leaves the keyboard alone.
import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { headline } from "../../../core/background.ts";
import { plainText } from "../../../core/inline.ts";
import { brief, plural } from "../../../core/text.ts";
import type { Item } from "../../../store/requests.ts";

export interface DockState {
  open: number;
  next?: Item;
  /** Whether a panel is on screen. `next` is then the request after it. */
  isShown: boolean;
  isBlocking: boolean;
  /** Assumptions that await review. */
  assumptions: number;
  shortcut: string;
}

export function nextHeader({ next }: DockState): string {
  return next ? brief(plainText(next.request.title ?? next.request.questions[0]?.header ?? ""), 60) : "";
}

/** Plain parts of the line: what waits, and how to get to it. */
export function dockParts(state: DockState): [what: string, how: string] | undefined {
  const { open, assumptions, shortcut, isShown } = state;
  const review = `${plural(assumptions, "assumption")} to review`;
  if (open > (isShown ? 1 : 0)) {
    const what = `${plural(open, "question")} waiting · ${open > 1 ? "next: " : ""}${nextHeader(state)}`;
    return [assumptions > 0 ? `${what} · ${review}` : what, shortcut ? `${shortcut} or /question` : "/question"];
  }
  return assumptions > 0 && !isShown ? [review, "/decisions"] : undefined;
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
  const how = isTyping
    ? `Opens when you send your message, or now with ${shortcut}`
    : `Open it with enter or ${shortcut}`;
  return [` ${theme.fg("accent", "?")} ${theme.bold(question)}`, `   ${theme.fg("dim", how)}`].map((line) =>
    truncateToWidth(line, width, "…"),
  );
}

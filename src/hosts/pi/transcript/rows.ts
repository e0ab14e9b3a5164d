// The transcript's rows for a call and for its outcome.
import type { MessageRenderer, Theme, ToolRenderers } from "@earendil-works/pi-coding-agent";
import { Box, type Component } from "@earendil-works/pi-tui";
import * as v from "valibot";
import { headline } from "../../../core/background.ts";
import { readCall } from "../../../core/call/read.ts";
import { plainText } from "../../../core/inline.ts";
import { brief, clean, clip, plural } from "../../../core/text.ts";
import type { Result } from "../../../core/types.ts";
import { AnswerSchema } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import type { Store } from "../../../store/store.ts";
import { cut, wrap } from "../../../ui/terminal/draw/lines.ts";
import { requestOfCall } from "../branch/moves.ts";
import { compactLines, expandedLines, HEADINGS } from "./outcome.ts";

/** Pi draws the whole transcript for every frame, so a row is laid out only when its width or subject changes. */
function cachedRow(draw: (width: number) => string[], subject: () => unknown = () => undefined): Component {
  let last: { width: number; subject: unknown; lines: string[] } | undefined;
  return {
    render(width) {
      const current = subject();
      if (last?.width !== width || last.subject !== current) last = { width, subject: current, lines: draw(width) };
      return last.lines;
    },
    invalidate() {
      last = undefined;
    },
  };
}

const Answers = v.optional(v.array(AnswerSchema));
/** The parts of a result that a row draws. */
const DrawnSchema = v.object({
  status: v.picklist(Object.keys(HEADINGS)),
  answers: Answers,
  partial: Answers,
  was: Answers,
  note: v.optional(v.string()),
  about: v.optional(v.object({ question: v.string() })),
  comments: v.optional(v.array(v.object({ on: v.string(), lines: v.string(), quote: v.string(), text: v.string() }))),
});

/** A session may hold results of another extension's ask_user. */
function isResult(details: unknown): details is Result {
  return v.is(DrawnSchema, details);
}

function outcomeRow(
  result: Result,
  find: () => RequestState | undefined,
  theme: Theme,
  expanded: boolean,
  key: string,
): Component {
  return cachedRow(
    (width) => {
      const row = { result, item: find(), theme, width };
      return expanded ? expandedLines(row) : compactLines(row, `${key} to expand`);
    },
    // After a reload the row is made before the journal is read.
    () => {
      const item = find();
      return item?.outcome ?? item?.request;
    },
  );
}

function summary(args: unknown): string {
  try {
    const { form, withdraw } = readCall(args);
    if (!form) return withdraw ? `withdraw ${brief(withdraw, 20)}` : "earlier questions";
    const { questions } = form;
    const names = form.title ?? questions.map(({ header }) => header).join(", ");
    return plainText(
      brief(questions.length === 1 ? headline(form) : `${plural(questions.length, "question")}: ${names}`, 300),
    );
  } catch {
    // The call is still streaming in, or else its result row says why it was refused.
    return "";
  }
}

export function toolRenderers(store: Store): ToolRenderers {
  return {
    renderCall(args, theme) {
      const title = theme.fg("toolTitle", theme.bold("ask_user"));
      return cachedRow((width) => [cut(`${title} ${theme.fg("accent", summary(args))}`, width)]);
    },
    renderResult({ details, content }, { expanded }, theme, { toolCallId, isError, keyText }) {
      if (isError || !isResult(details)) {
        const text = clean(content.map((part) => (part.type === "text" ? part.text : "")).join("\n"));
        // A refusal ends in an example for the model.
        const shown = clip(isError ? text.replace(/ Send \{.*/s, "") : text, expanded ? 20_000 : 400);
        return cachedRow((width) =>
          wrap(theme.fg(isError ? "error" : "toolOutput", shown), width).map((line) => cut(line, width)),
        );
      }
      let id = details.id;
      const find = (): RequestState | undefined => {
        id ??= requestOfCall(store, toolCallId, details)?.request.id;
        return id === undefined ? undefined : store.get(id);
      };
      return outcomeRow(details, find, theme, expanded, keyText("app.tools.expand"));
    },
  };
}

export function messageRenderer(store: Store): MessageRenderer {
  return ({ details }, { expanded, outputPad, keyText }, theme) => {
    if (!isResult(details)) return undefined;
    const box = new Box(outputPad, 1, (text) => theme.bg("customMessageBg", text));
    box.addChild(outcomeRow(details, () => store.get(details.id ?? ""), theme, expanded, keyText("app.tools.expand")));
    return box;
  };
}

// The lines of an outcome in the transcript: a few when compact, and everything when expanded.

import { highlightCode, type Theme, type ThemeColor } from "@earendil-works/pi-coding-agent";
import { visualWords, withFileOnlyNamed } from "../../../core/background.ts";
import type { Block } from "../../../core/document/blocks.ts";
import { commentText } from "../../../core/document/comments.ts";
import { contextBlocks, lineBlocks, markdownBlocks, previewBlocks } from "../../../core/document/index.ts";
import { plainText } from "../../../core/inline.ts";
import { answerRemark, answersOf, answerText, commentPlace } from "../../../core/result.ts";
import { placeText } from "../../../core/source.ts";
import { brief, clean, plural } from "../../../core/text.ts";
import type { Answer, Question, Result } from "../../../core/types.ts";
import { unsentTexts } from "../../../core/unsent.ts";
import type { RequestState } from "../../../store/requests.ts";
import { cut, inline, wrap } from "../../../ui/terminal/draw/lines.ts";
import { blockParts } from "../../../ui/terminal/markdown/document.ts";

export const HEADINGS: Record<Result["status"], [mark: string, color: ThemeColor, text: string]> = {
  answered: ["✓", "success", "answered"],
  skipped: ["–", "muted", "skipped"],
  cancelled: ["✗", "warning", "cancelled"],
  clarify: ["?", "accent", "asked back"],
  pending: ["…", "accent", "left open"],
  assumed: ["~", "warning", "assumed"],
  withdrawn: ["–", "muted", "withdrawn"],
};
const MOST_COMPACT = 8;
/** Places that can close this Pi's panel from afar, and so are named. */
const ELSEWHERE = ["command", "agent", "phone", "browser"];

interface OutcomeRow {
  result: Result;
  /** The request, where the journal still has it. */
  item?: RequestState;
  theme: Theme;
  width: number;
}

function heading({ result, item, theme }: OutcomeRow): string {
  const [mark, color, text] = HEADINGS[result.status];
  const named = result.was ? "Answer changed" : result.status === "assumed" ? "Answers assumed" : `Questions ${text}`;
  const via = result.status === "pending" ? "" : (item?.outcome?.via ?? "");
  const place = ELSEWHERE.includes(via) ? theme.fg("dim", ` from ${placeText(via)}`) : "";
  const stale = result.contextChanged ? theme.fg("warning", ", for the text before its file changed") : "";
  return theme.fg(color, `${mark} ${named}`) + place + stale;
}

function noteLabel({ status }: Result): string {
  return status === "clarify" ? "You asked" : "Note";
}

/** Where the person was when they asked back. */
function aboutText({ about }: Result): string {
  return plainText([about?.question, about?.option].filter(Boolean).join(" → "));
}

/** The answers of a result, each with the shortest name that there is for its question. */
function named({ result, item }: OutcomeRow): [string, Answer][] {
  const own = item?.outcome ? answersOf(item.request, item.draft, item.outcome) : [];
  const headers = own.flatMap((answer, index) => (answer ? [item?.request.questions[index]?.header] : []));
  return (result.answers ?? result.partial ?? []).map((answer, index) => [
    (result.status !== "pending" && headers[index]) || answer.question,
    answer,
  ]);
}

export function compactLines(row: OutcomeRow, expandHint: string): string[] {
  const { result, item, theme, width } = row;
  const line = (name: string, value: string, aside = ""): string =>
    `  ${theme.fg("muted", `${brief(plainText(name), Math.max(12, Math.floor(width / 2)))}:`)} ${brief(value, width)}${theme.fg("dim", aside)}`;
  const answers = named(row).map(([name, answer], index) => {
    const was = result.was?.[index];
    const text = answerText({ ...answer, selected: answer.selected?.map(plainText) });
    return line(
      name,
      was ? `${answerText(was)} → ${text}` : text,
      answerRemark(answer) + (answer.note ? ` · ${brief(answer.note, width)}` : ""),
    );
  });
  const comments = (result.comments ?? []).map((comment) => line(`On ${commentPlace(comment)}`, commentText(comment)));
  const hidden = (lines: string[], noun: string): string | false =>
    lines.length > MOST_COMPACT && plural(lines.length - MOST_COMPACT, noun);
  const hasUnsent =
    result.status !== "pending" && item?.outcome && unsentTexts(item.request, item.draft, item.outcome).length > 0;
  const more = [hidden(answers, "more answer"), hidden(comments, "more comment"), hasUnsent && "text that was not sent"]
    .filter(Boolean)
    .join(", ");
  return [
    heading(row),
    ...answers.slice(0, MOST_COMPACT),
    ...comments.slice(0, MOST_COMPACT),
    ...(result.note ? [line(noteLabel(result), result.note)] : []),
    ...(result.about ? [line("About", aboutText(result))] : []),
    ...(more ? [`  ${theme.fg("dim", `${more} (${expandHint})`)}`] : []),
  ].map((text) => cut(text, width));
}

function blockLines({ theme, width }: OutcomeRow, blocks: Block[], indent = 0): string[] {
  return blockParts({ theme, highlight: highlightCode }, blocks, width - indent).flatMap((part) =>
    part().map((line) => " ".repeat(indent) + line),
  );
}

function indented({ width }: OutcomeRow, text: string, indent = 2): string[] {
  return wrap(text, width - indent).map((line) => " ".repeat(indent) + line);
}

function answerLines(row: OutcomeRow, answer: Answer | undefined): string[] {
  const { theme } = row;
  if (!answer) return [];
  return [
    ...indented(
      row,
      `${theme.fg("success", "→")} ${clean(answerText(answer))}${theme.fg("dim", answerRemark(answer))}`,
    ),
    ...(answer.note ? indented(row, `${theme.fg("muted", "Note:")} ${clean(answer.note)}`) : []),
  ];
}

function questionLines(row: OutcomeRow, question: Question): string[] {
  const { theme } = row;
  const { guess } = question;
  const options = question.options.flatMap(({ label, description, preview }, index) => {
    const badge = guess?.picks.includes(index)
      ? theme.fg("dim", `  Recommended${guess.reason ? `, ${guess.reason}` : ""}`)
      : "";
    return [
      ...indented(row, `${theme.fg("dim", "·")} ${inline(theme, label, "text")}${badge}`),
      ...(description ? indented(row, inline(theme, description, "muted"), 4) : []),
      ...blockLines(row, previewBlocks(preview ?? ""), 4),
    ];
  });
  return [
    ...indented(row, theme.bold(inline(theme, question.question, "text")), 0),
    ...blockLines(row, markdownBlocks(question.detail ?? "")),
    ...options,
  ];
}

export function expandedLines(row: OutcomeRow): string[] {
  const { result, item, theme, width } = row;
  const labelled = (label: string, text: string): string[] =>
    indented(row, `${theme.fg("muted", `${label}:`)} ${clean(text)}`, 0);
  const outcome = result.status === "pending" ? undefined : item?.outcome;
  const own = item && outcome ? answersOf(item.request, item.draft, outcome) : [];
  const loose = outcome ? [] : (result.answers ?? result.partial ?? []);
  const sections = [
    [heading(row)],
    // Pi's /export and /share copy these lines.
    item ? blockLines(row, contextBlocks(withFileOnlyNamed(item.request))) : [],
    item ? blockLines(row, lineBlocks("prose", visualWords(item.request))) : [],
    ...(item?.request.questions.map((question, index) => [
      ...questionLines(row, question),
      ...answerLines(row, own[index]),
    ]) ?? []),
    ...loose.map((answer) => [...indented(row, theme.bold(clean(answer.question)), 0), ...answerLines(row, answer)]),
    (result.was ?? []).flatMap((answer) => labelled("Before", answerText(answer))),
    ...(result.comments ?? []).map((comment) => [
      ...labelled(`On ${clean(commentPlace(comment))}`, commentText(comment)),
      ...wrap(clean(comment.quote), width - 4).map((line) => theme.fg("dim", `  │ ${line}`)),
    ]),
    result.note ? labelled(noteLabel(result), result.note) : [],
    result.about ? labelled("About", aboutText(result)) : [],
    (result.imageErrors ?? []).flatMap((error) => labelled("Picture not attached", error)),
    (item && outcome ? unsentTexts(item.request, item.draft, outcome) : []).flatMap(({ label, text }) =>
      labelled(`Not sent (${label})`, text),
    ),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]))
    .map((line) => cut(line, width));
}

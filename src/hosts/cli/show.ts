// Prints one request whole. What an agent wrote is indented, so it cannot pass for one of our own lines.

import { ageText } from "../../core/age.ts";
import { headline } from "../../core/background.ts";
import { beforeText } from "../../core/before.ts";
import { commentText, linesLabel } from "../../core/document/comments.ts";
import { type Comparison, compare } from "../../core/document/comparison.ts";
import { earlierLabel, roundOf } from "../../core/document/round.ts";
import { earlierText } from "../../core/earlier.ts";
import { queuedText } from "../../core/endings.ts";
import { distinctLabels } from "../../core/labels.ts";
import { entryText, isDone, type ReceiptEntry, receiptOf } from "../../core/receipt.ts";
import { commentPlace, commentsOf } from "../../core/result.ts";
import { sourceText } from "../../core/source.ts";
import { whereText } from "../../core/stops/limits.ts";
import { oneLine } from "../../core/text.ts";
import type { Draft, Form, Question, Request, Source } from "../../core/types.ts";
import { unmergedTexts } from "../../core/unmerged.ts";
import { WORDS } from "../../core/words.ts";
import { endingText, stateText } from "../../inbox/words.ts";
import { JoinedInbox } from "../../links/joined.ts";
import type { RequestState } from "../../store/requests.ts";
import { sentDraft } from "../../store/requests.ts";
import { type Context, parse, print, warn } from "./command.ts";
import { withRequest } from "./request.ts";

type Piece = string | false | undefined;

function joined(lines: Piece[], separator = "\n"): string {
  return lines.filter(Boolean).join(separator);
}

function indented(text: string | undefined, margin = "  "): Piece {
  return text?.replace(/^/gm, margin).replace(/^ +$/gm, "");
}

function section(heading: string, ...body: Piece[]): Piece {
  return body.some(Boolean) && `${heading}\n${indented(joined(body))}`;
}

function questionText(question: Question, q: number, all: Question[]): Piece {
  const { options, multiple, required, freeform, secret, guess } = question;
  const traits = joined(
    [multiple && "choose any", required && "required", !freeform && "no own answer", secret && "secret"],
    ", ",
  );
  const rows = options.flatMap(({ label, description, preview }, index) => [
    `${index + 1}. ${oneLine(label)}${guess?.picks.includes(index) ? ` (${WORDS.recommended})` : ""}`,
    indented(description, "   "),
    indented(preview, "   | "),
  ]);
  return section(
    `Question${all.length > 1 ? ` ${q + 1}` : ""}${traits && ` (${traits})`}`,
    question.question,
    question.detail,
    ...rows,
    guess?.text && `${WORDS.recommended}: ${guess.text}`,
    guess?.reason && `Why: ${guess.reason}`,
    earlierText(question),
  );
}

function enteredText(question: Question, entry: ReceiptEntry): Piece {
  const labels = distinctLabels(question, entry.picks).join(", ");
  const whole = Math.max(labels.length, entry.text.length, 1);
  return section(
    `${oneLine(question.header)}:`,
    isDone(entry) && entryText(question, entry, whole),
    entry.unsent && `“${entry.unsent}” (${WORDS.notSent})`,
    entry.note && `${WORDS.note}: ${entry.note}`,
  );
}

function draftSections(request: Request, draft: Draft, heading: string): Piece[] {
  const { entries, note, askBack } = receiptOf(request, draft);
  return [
    section(
      heading,
      ...request.questions.map((question, q) => enteredText(question, entries[q] as ReceiptEntry)),
      note && `${WORDS.note}: ${note}`,
      askBack && `${WORDS.askBack}: ${askBack}`,
    ),
    section(WORDS.unmerged, ...unmergedTexts(request, draft).map(({ label, text }) => `${label}: ${text}`)),
    section(
      "Comments",
      ...commentsOf(request, draft).map((comment) =>
        section(`On ${oneLine(commentPlace(comment))}:`, indented(comment.quote, "> "), commentText(comment)),
      ),
    ),
  ];
}

function diffText(comparison: Comparison): string {
  const lines = comparison.changes.flatMap(({ old, now }) => [
    `At line ${now[0] + 1}:`,
    ...comparison.old.slice(...old).map((line) => `- ${line}`),
    ...comparison.now.slice(...now).map((line) => `+ ${line}`),
  ]);
  return lines.join("\n");
}

/** How `text`, which the context's file has now, differs from the context. */
export function diskText({ context = "" }: Form, text: string): string {
  return section("On disk", diffText(compare(context, text))) || "";
}

/** The changes since the last round, and that round's comments. */
function roundSection(form: Form): Piece {
  const round = roundOf(form);
  if (!round) return undefined;
  const earlier = round.earlier.map((each) => `${linesLabel(each)}. ${earlierLabel(each)}: ${each.text}`);
  return section(round.summary, diffText(round), ...earlier);
}

export function requestText(item: RequestState, isAwaited: boolean): string {
  const { request, outcome, queued } = item;
  const source = item.source as Source;
  const draft = sentDraft(item);
  const about = [request.id, stateText(item, isAwaited), `asked ${ageText(request.askedAt)} ago`, sourceText(source)];
  return joined(
    [
      `${about.join("  ")}\nIn ${oneLine(source.cwd)}`,
      section("Prompt", request.reason?.prompt),
      section("The model said", request.reason?.said),
      section("Title", request.title),
      section(`Reply to your ${WORDS.askBack}`, request.reply),
      request.command && `Command\n${request.command.replace(/^/gm, "  ")}`,
      section(request.contextFile ? `Context (${oneLine(request.contextFile)})` : "Context", request.context),
      roundSection(request),
      section("The context's file is not shown", request.contextError),
      section("Visual (HTML, which the window and ask-anywhere serve draw)", request.html),
      ...(request.kind === "notice"
        ? [section("Notice", headline(request)), whereText(request)]
        : request.questions.map(questionText)),
      section("From before", beforeText(request, draft)),
      ...draftSections(request, draft, outcome ? "Entered" : "Draft"),
      outcome && endingText(request, draft, outcome),
      queued && queuedText(queued),
    ],
    "\n\n",
  );
}

export function run({ args, data }: Context): Promise<void> {
  const [id] = parse(args, {}, 1).positionals;
  const inbox = new JoinedInbox({ data, warn });
  return withRequest(inbox, id, (item) => print(requestText(item, inbox.isAwaited(item.request.id))));
}

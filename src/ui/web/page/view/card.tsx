// One question with everything that belongs to it.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { canPin, earlierText, isPinned } from "../../../../core/earlier.ts";
import { type Focus, focusOf } from "../../../../core/focus.ts";
import { SKIP_ROW } from "../../../../core/rows.ts";
import { WORDS } from "../../../../core/words.ts";
import { DocumentView } from "../rich/document.tsx";
import type { Page } from "../state/page.ts";
import { partId } from "../state/place.ts";
import { classes } from "./classes.ts";
import { directionOf } from "./direction.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";
import { QuestionNote } from "./notes.tsx";
import { Options } from "./options.tsx";
import { OwnAnswer } from "./own-answer.tsx";
import { AttachButton, Pictures } from "./pictures.tsx";
import { PreviewPane, usePeek } from "./preview.tsx";
import { ReceiptLine } from "./receipt.tsx";
import { Secret } from "./secret.tsx";

/** A question as it stands. */
export interface QuestionProps {
  page: Page;
  at: Focus;
}

function Title({ at: { q, question, entry } }: Pick<QuestionProps, "at">): JSX.Element {
  return (
    <div class="card-title">
      <span class={`step ${entry.kind}`} aria-hidden="true">
        {entry.kind === "given" && <Icon name="check" />}
        {entry.kind === "skipped" && <Icon name="minus" />}
      </span>
      <h2 id={partId(q, "title")} dir={directionOf(question.question)}>
        <Inline text={question.question} />
      </h2>
      {question.required && <span class="badge">Required</span>}
    </div>
  );
}

function Tools({ page, at, hasNote }: QuestionProps & { hasNote: boolean }): JSX.Element {
  const { q, question, entry } = at;
  const isSkipped = entry.kind === "skipped";
  return (
    <div class="tools">
      {!question.noteOpen && (
        <button
          type="button"
          class="tool"
          aria-expanded={hasNote}
          onClick={() => page.act({ type: "open", q, field: "note" })}
        >
          <Icon name="comment" />
          {WORDS.note}
        </button>
      )}
      {!question.secret && <AttachButton page={page} at={at} />}
      {canPin(page.form, question) && (
        <button
          type="button"
          class={classes("tool", isPinned(question, at.answer) && "on")}
          aria-pressed={isPinned(question, at.answer)}
          onClick={() => page.act({ type: "pin", q })}
        >
          <Icon name="pin" />
          {WORDS.pin}
        </button>
      )}
      {!question.required && (
        <button
          type="button"
          id={partId(q, SKIP_ROW)}
          class={classes("tool end", isSkipped && "on", at.row === SKIP_ROW && "active")}
          aria-pressed={isSkipped}
          onClick={() => page.act({ type: "choose", q, row: SKIP_ROW })}
        >
          <Icon name={isSkipped ? "check" : "skip"} />
          {WORDS.skip}
        </button>
      )}
    </div>
  );
}

function Body({ page, q }: { page: Page; q: number }): JSX.Element {
  const { answering } = page;
  const stored = focusOf(page.form, page.draft, q) as Focus;
  const { question, answer } = stored;
  // A typed secret is in no draft, so only the receipt knows of it.
  const at = { ...stored, entry: (question.secret && answering.receipt.entries[q]) || stored.entry };
  const { peeked, peek } = usePeek(page);
  const isCurrent = answering.focus?.q === q;
  const hasNote = Boolean(question.noteOpen || answer.note || (isCurrent && answering.field === "note"));
  const marks = [
    isCurrent && "current",
    at.entry.kind === "skipped" && "skipped",
    answering.notice?.q === q && "flagged",
  ];
  return (
    <fieldset class={classes("card", ...marks)} data-q={q} aria-labelledby={partId(q, "title")}>
      {page.isQuestionnaire && <Title at={at} />}
      {question.detail && (
        <div class="detail">
          <DocumentView page={page} kind="detail" text={question.detail} />
        </div>
      )}
      {question.earlier && <p class="before decided">{earlierText(question)}</p>}
      <div class="card-body">
        <div class="choices">
          {question.options.length > 0 && <Options page={page} at={at} peeked={peeked} peek={peek} />}
          {question.secret ? <Secret page={page} at={at} /> : question.freeform && <OwnAnswer page={page} at={at} />}
        </div>
        <div class="extras">
          <Pictures page={page} at={at} />
          {hasNote && <QuestionNote page={page} at={at} />}
          <Tools page={page} at={at} hasNote={hasNote} />
          {canPin(page.form, question) && isPinned(question, answer) && <p class="before pinned">{WORDS.pinned}</p>}
        </div>
        {!page.appearance.isNarrow && <PreviewPane page={page} at={at} peeked={peeked} peek={peek} />}
      </div>
      {page.isQuestionnaire && <ReceiptLine q={q} question={question} entry={at.entry} />}
    </fieldset>
  );
}

/** Only the focused question and changed ones are drawn anew, so that a key costs the same in a long questionnaire. */
export function Card({ page, q }: { page: Page; q: number }): JSX.Element {
  const { answering, appearance, pictures, draft } = page;
  const always = answering.focus?.q === q || draft.field === "comment" ? {} : undefined;
  const own = [
    draft.answers[q],
    draft.comments,
    answering.notice?.q === q,
    answering.pending,
    page.connection.expired.includes(q),
  ];
  const shared = [pictures.uploads, pictures.failure, appearance.isDark, appearance.isNarrow];
  return useMemo(() => <Body page={page} q={q} />, [always, ...own, ...shared]);
}

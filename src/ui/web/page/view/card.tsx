// One question with everything that belongs to it.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { standing } from "../../../../core/answers.ts";
import { ticks } from "../../../../core/draft.ts";
import { previewMarkdown } from "../../../../core/preview.ts";
import { OWN_ROW, SKIP_ROW } from "../../../../core/rows.ts";
import { Markdown } from "../rich/markdown-view.tsx";
import type { Field } from "../state/field.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";
import { Options } from "./options.tsx";
import { AttachButton, Pictures } from "./pictures.tsx";
import { CharacterCount, TextArea } from "./text-area.tsx";

interface Props {
  field: Field;
}

function titleId(field: Field): string {
  return field.page.isQuestionnaire ? field.id("title") : "heading";
}

function Title({ field }: Props): JSX.Element {
  const { question, answer } = field;
  const { kind } = standing(question, answer);
  return (
    <div class="card-title">
      <span class={`step ${kind}`} aria-hidden="true">
        {kind === "given" && <Icon name="check" />}
        {kind === "skipped" && <Icon name="minus" />}
      </span>
      <h2 id={titleId(field)} dir="auto">
        <Inline text={question.question} />
      </h2>
      {question.required && <span class="badge">Required</span>}
      {kind === "skipped" && <span class="badge">Skipped</span>}
    </div>
  );
}

function OwnAnswer({ field }: Props): JSX.Element {
  const { question, answer } = field;
  const isFree = question.options.length === 0;
  const suggestion = question.guess?.text;
  const isChosen = !isFree && answer.text.trim() !== "" && standing(question, answer).text !== "";
  const showsCount = isFree || answer.text !== "";
  const area = (
    <TextArea
      id={field.id(OWN_ROW)}
      data-part={OWN_ROW}
      value={answer.text}
      placeholder={suggestion ?? question.placeholder ?? (isFree ? "Type your answer" : "Custom answer")}
      aria-label={isFree ? undefined : "Custom answer"}
      aria-labelledby={isFree ? titleId(field) : undefined}
      aria-describedby={showsCount || suggestion ? field.id("about") : undefined}
      aria-required={isFree && question.required}
      onFocus={() => field.focused(OWN_ROW)}
      onText={(text) => field.write(text)}
    />
  );
  return (
    <div class={isFree ? "free" : "custom"}>
      {isFree ? (
        area
      ) : (
        <label for={field.id(OWN_ROW)} class={isChosen ? "row own chosen" : "row own"}>
          <span class="mark">
            <Icon name="pencil" />
          </span>
          {area}
        </label>
      )}
      {(showsCount || suggestion) && (
        <p class="about" id={field.id("about")}>
          {suggestion && !answer.text && (
            <span class="suggestion">
              <span class="badge accent">Recommended</span>
              <Inline text={suggestion} />
            </span>
          )}
          {showsCount && <CharacterCount text={answer.text} />}
        </p>
      )}
    </div>
  );
}

function Preview({ field }: Props): JSX.Element | null {
  const { question, answer, page } = field;
  if (!question.options.some((option) => option.preview)) return null;
  const position = field.searchTarget ?? ticks(question, answer)[0] ?? question.guess?.picks[0] ?? 0;
  const { label = "", preview } = question.options[position] ?? {};
  return (
    <details class="preview" open={!page.isQuestionnaire}>
      <summary>
        Preview of{" "}
        <strong>
          <Inline text={label} />
        </strong>
      </summary>
      {preview ? (
        <Markdown key={position} source={previewMarkdown(preview)} dark={page.appearance.isDark} />
      ) : (
        <p class="empty">This option has no preview.</p>
      )}
    </details>
  );
}

function Tools({ field }: Props): JSX.Element {
  const { question, answer, view } = field;
  const isSkipped = answer.state === "skipped";
  return (
    <div class="tools">
      <button
        type="button"
        class="tool"
        aria-expanded={view.noteOpen || !!answer.note}
        onClick={() => field.openNote()}
      >
        <Icon name="comment" />
        {answer.note.trim() ? "Edit comment" : "Add comment"}
      </button>
      <AttachButton field={field} />
      {!question.required && (
        <button
          type="button"
          id={field.id(SKIP_ROW)}
          data-part={SKIP_ROW}
          class={isSkipped ? "tool end on" : "tool end"}
          onClick={() => field.toggleSkip()}
        >
          <Icon name="skip" />
          {isSkipped ? "Undo skip" : "Skip"}
        </button>
      )}
    </div>
  );
}

function Note({ field }: Props): JSX.Element {
  return (
    <div class="note">
      <label for={field.id("note")}>Comment</label>
      <TextArea
        id={field.id("note")}
        value={field.answer.note}
        placeholder="Anything the model should know"
        onFocus={() => field.show({ noteOpen: true })}
        onText={(text) => field.page.edit({ type: "note", q: field.q, text })}
      />
    </div>
  );
}

function Body({ field, classes }: Props & { classes: string }): JSX.Element {
  const { question, answer, page } = field;
  return (
    <fieldset class={classes} data-q={field.q} aria-labelledby={titleId(field)} onFocusIn={() => field.focused()}>
      {page.isQuestionnaire && <Title field={field} />}
      {question.detail && (
        <div class="detail">
          <Markdown source={question.detail} dark={page.appearance.isDark} />
        </div>
      )}
      <div class="card-body">
        <div class="choices">
          {question.options.length > 0 && <Options field={field} />}
          {question.freeform && <OwnAnswer field={field} />}
        </div>
        <div class="extras">
          <Pictures field={field} />
          {(field.view.noteOpen || answer.note) && <Note field={field} />}
          <Tools field={field} />
        </div>
        <Preview field={field} />
      </div>
    </fieldset>
  );
}

/** Drawn anew only when something in it has changed, so that a key costs the same in a long questionnaire. */
export function Card({ field }: Props): JSX.Element {
  const { page, answer, view } = field;
  const classes = [
    "card",
    page.field === field && "current",
    answer.state === "skipped" && "skipped",
    page.view.notice?.q === field.q && "flagged",
  ]
    .filter(Boolean)
    .join(" ");
  const state = JSON.stringify([answer, view, page.appearance.isDark]);
  return useMemo(() => <Body field={field} classes={classes} />, [field, classes, state]);
}

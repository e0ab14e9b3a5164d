// The person's own words: the whole answer to a free-text question, or a row under the options.
import type { JSX } from "preact";
import { OWN_ROW } from "../../../../core/rows.ts";
import { WORDS } from "../../../../core/words.ts";
import { partId } from "../state/place.ts";
import type { QuestionProps } from "./card.tsx";
import { classes } from "./classes.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";
import { CharacterCount, TextArea } from "./text-area.tsx";

export function OwnAnswer({ page, at: { q, question, answer, entry, row } }: QuestionProps): JSX.Element {
  const id = partId(q, OWN_ROW);
  const isFree = question.options.length === 0;
  const suggestion = answer.text ? undefined : question.guess?.text;
  const hasAbout = isFree || Boolean(entry.unsent || suggestion);
  const write = (text: string): boolean => page.act({ type: "input", q, field: "text", text });
  const area = (
    <TextArea
      id={id}
      value={answer.text}
      placeholder={question.placeholder ?? WORDS.own}
      aria-label={WORDS.own}
      aria-describedby={hasAbout ? partId(q, "about") : undefined}
      aria-required={isFree && question.required}
      // Entering the field makes a search its text, and passing through with Tab must not.
      tabIndex={answer.search ? -1 : undefined}
      onText={write}
    />
  );
  const isChosen = entry.kind === "given" && entry.text !== "";
  return (
    <div class={classes(isFree ? "free" : "custom", entry.unsent && "unsent")}>
      {isFree ? (
        area
      ) : (
        <div class={classes("row own", isChosen && "chosen", answer.search && row === OWN_ROW && "active")}>
          <label for={id}>
            <span class={classes("mark", question.multiple && "box")}>
              <Icon name="pencil" />
            </span>
            {area}
          </label>
        </div>
      )}
      {hasAbout && (
        <p class="about">
          <span class="suggestion" id={partId(q, "about")}>
            {entry.unsent && <span class="badge warning">{WORDS.notSent}</span>}
            {suggestion && <span class="badge accent">{WORDS.recommended}</span>}
            {suggestion && <Inline text={suggestion} />}
            {suggestion && question.guess?.reason && <span class="reason"> {question.guess.reason}</span>}
          </span>
          {entry.unsent && (
            <button type="button" class="tool" onClick={() => write(answer.text)}>
              Use this text
            </button>
          )}
          {suggestion && (
            <button type="button" class="tool" onClick={() => page.act({ type: "editGuess", q })}>
              Edit
            </button>
          )}
          {isFree && !suggestion && <CharacterCount text={answer.text} />}
        </p>
      )}
    </div>
  );
}

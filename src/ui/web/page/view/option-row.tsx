import type { JSX } from "preact";
import { optionForKey } from "../../../../core/digits.ts";
import { plainText } from "../../../../core/inline.ts";
import { plural } from "../../../../core/text.ts";
import type { Option } from "../../../../core/types.ts";
import { WORDS } from "../../../../core/words.ts";
import { partId } from "../state/place.ts";
import { classes } from "./classes.ts";
import { directionOf } from "./direction.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";
import type { PeekProps } from "./preview.tsx";

interface Props extends PeekProps {
  position: number;
  isMarked: boolean;
  /** Tab stops on it. */
  isStop: boolean;
}

export function OptionRow({ page, at, peeked, peek, position, isMarked, isStop }: Props): JSX.Element {
  const { q, question, answer, entry, row } = at;
  const { multiple, guess } = question;
  const { label, description, preview } = question.options[position] as Option;
  const id = partId(q, position);
  const reason = guess?.picks[0] === position ? guess.reason : undefined;
  const isGuessed = entry.prefilled && entry.picks.includes(position);
  const digit = String(position + 1);
  const comments = page.answering.receipt.comments.filter(
    ({ preview }) => preview?.q === q && preview.option === position,
  );
  const { isNarrow } = page.appearance;

  return (
    <div class={classes("row option", isMarked && "chosen", isGuessed && "guessed", row === position && "active")}>
      <label>
        <input
          type={multiple ? "checkbox" : "radio"}
          id={id}
          name={partId(q, "options")}
          checked={isMarked}
          // A browser's Tab passes over a whole group unless it may stop on the checked radio.
          tabIndex={!answer.search && (isStop || (isMarked && !multiple)) ? 0 : -1}
          aria-labelledby={`${id}-label`}
          aria-describedby={classes(reason && `${id}-reason`, description && `${id}-about`) || undefined}
          onClick={() => page.act({ type: "choose", q, row: position })}
        />
        <span class={classes("mark", multiple && "box")} aria-hidden="true">
          <Icon name="check" />
        </span>
        <span class="words">
          <span class="line">
            <span class="label" id={`${id}-label`}>
              <span dir={directionOf(label)}>
                <Inline text={label} query={answer.search} />
              </span>{" "}
              {guess?.picks.includes(position) && <span class="badge accent">{WORDS.recommended}</span>}
            </span>{" "}
            {comments.length > 0 && <span class="badge">{plural(comments.length, "comment")}</span>}{" "}
            {reason && (
              <span class="reason" id={`${id}-reason`} dir={directionOf(reason)}>
                <Inline text={reason} />
              </span>
            )}
          </span>
          {description && (
            <span class="description" id={`${id}-about`} dir={directionOf(description)}>
              <Inline text={description} />
            </span>
          )}
        </span>
        {!answer.search && optionForKey(question, digit) === position && (
          <span class="key" aria-hidden="true">
            {digit}
          </span>
        )}
      </label>
      {preview && (
        <button
          type="button"
          class={classes("tool", peeked === position && "on")}
          title="Preview"
          aria-label={`Preview ${plainText(label)}`}
          aria-expanded={isNarrow ? peeked === position : undefined}
          tabIndex={isNarrow && isStop ? 0 : -1}
          // The keyboard stays where it is, so a look does not change what Enter sends.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => peek(isNarrow && peeked === position ? undefined : position)}
        >
          <Icon name="eye" />
        </button>
      )}
    </div>
  );
}

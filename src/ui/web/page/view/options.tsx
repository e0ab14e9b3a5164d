import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { standing } from "../../../../core/answers.ts";
import { takesPositions } from "../../../../core/digits.ts";
import { ticks } from "../../../../core/draft.ts";
import { isSearchable } from "../../../../core/search.ts";
import type { Option } from "../../../../core/types.ts";
import type { Field } from "../state/field.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";

/** A long list is drawn this many rows at a time, so that a key costs the same at any length. */
const BATCH = 24;

interface RowProps {
  field: Field;
  position: number;
  checked: boolean;
  /** Enter would take it. */
  active: boolean;
  /** Tab stops on it. */
  stop: boolean;
  /** It is the guess, and would be sent as things stand. */
  assumed: boolean;
}

function RowBody({ field, position, checked, active, stop, assumed }: RowProps): JSX.Element {
  const { options, multiple, guess } = field.question;
  const { label, description } = options[position] as Option;
  const isGuess = guess?.picks.includes(position);
  const reason = guess?.picks[0] === position ? guess.reason : undefined;
  const id = field.id(position);
  const digit = takesPositions(field.question) && position + 1;
  const classes = ["row option", checked && "chosen", active && "active", assumed && "assumed"];
  return (
    <label class={classes.filter(Boolean).join(" ")}>
      <input
        type={multiple ? "checkbox" : "radio"}
        id={id}
        name={field.id("options")}
        data-part={position}
        checked={checked}
        tabIndex={stop || (checked && !multiple) ? 0 : -1}
        aria-labelledby={`${id}-label`}
        aria-describedby={
          [reason && `${id}-reason`, description && `${id}-about`].filter(Boolean).join(" ") || undefined
        }
        onFocus={() => field.focused(position)}
        onClick={() => field.choose(position)}
      />
      <span class={multiple ? "mark box" : "mark"} aria-hidden="true">
        {multiple ? checked && <Icon name="check" /> : digit}
      </span>
      <span class="words">
        <span class="line">
          <span class="label" id={`${id}-label`}>
            <span dir="auto">
              <Inline text={label} query={field.view.query} />
            </span>{" "}
            {isGuess && <span class="badge accent">Recommended</span>}
          </span>{" "}
          {reason && (
            <span class="reason" id={`${id}-reason`} dir="auto">
              <Inline text={reason} />
            </span>
          )}
        </span>
        {description && (
          <span class="description" id={`${id}-about`} dir="auto">
            <Inline text={description} />
          </span>
        )}
      </span>
      {multiple && position < 9 && (
        <span class="key" aria-hidden="true">
          {digit}
        </span>
      )}
    </label>
  );
}

/** Drawn anew only when it has changed, so that an arrow key costs two rows. */
function Row(props: RowProps): JSX.Element {
  const { field, position, checked, active, stop, assumed } = props;
  return useMemo(() => <RowBody {...props} />, [field.view.query, position, checked, active, stop, assumed]);
}

function Search({ field }: { field: Field }): JSX.Element {
  const { query } = field.view;
  const total = field.question.options.length;
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        id={field.id("search")}
        data-part="search"
        value={query}
        placeholder={`Search ${total} options`}
        aria-label="Search options"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => field.search(event.currentTarget.value)}
      />
      <span class="count" role="status">
        {query.trim() && `${field.matches.options.length} of ${total}`}
      </span>
    </label>
  );
}

function TickTools({ field }: { field: Field }): JSX.Element {
  const count = ticks(field.question, field.answer).length;
  return (
    <div class="tick-tools">
      <span class="count" role="status">
        {count} selected
      </span>
      <button
        type="button"
        class="tool"
        disabled={field.matches.options.length === 0}
        onClick={() => field.toggleAll()}
      >
        {field.allTicked && count > 0 ? "Select none" : "Select all"}
      </button>
      <button type="button" class="tool" disabled={count === 0 && !field.answer.text} onClick={() => field.clear()}>
        Clear
      </button>
    </div>
  );
}

/** The part of `listed` to draw. It grows on request, and starts anew around a focus that has left it. */
function useRange(listed: number[], focus: number): { from: number; to: number; grow(side: "from" | "to"): void } {
  const [, redraw] = useState({});
  const range = useRef({ listed, focus: -1, from: 0, to: BATCH });
  if (range.current.listed !== listed) range.current = { listed, focus: -1, from: 0, to: BATCH };
  const { current } = range;
  if (focus >= 0 && focus !== current.focus && (focus < current.from || focus >= current.to)) {
    current.from = Math.max(0, focus - BATCH / 2);
    current.to = focus + BATCH / 2;
  }
  current.focus = focus;
  return {
    from: current.from,
    to: current.to,
    grow(side) {
      current[side] = Math.max(0, current[side] + (side === "to" ? BATCH : -BATCH));
      redraw({});
    },
  };
}

export function Options({ field }: { field: Field }): JSX.Element {
  const { question, answer, matches, view } = field;
  const searchable = isSearchable(question);
  const list = useRef<HTMLDivElement>(null);
  const listed = matches.options;
  const at = listed.indexOf(field.row);
  const isSearching = document.activeElement?.id === field.id("search") && view.query !== "";
  const { from, to, grow } = useRange(listed, isSearching ? 0 : at);
  const drawn = listed.slice(from, to);
  const stop = drawn.includes(field.row) ? field.row : drawn[0];
  const checked = new Set(answer.state === "skipped" ? [] : ticks(question, answer));
  const { kind, picks } = standing(question, answer);

  useLayoutEffect(() => {
    const box = list.current;
    const row = box?.querySelector<HTMLElement>(".active");
    if (box && searchable) box.scrollTop = row && !view.query ? row.offsetTop - box.clientHeight / 2 : 0;
  }, [view.query, searchable]);

  function scrolled(): void {
    const box = list.current;
    if (box && to < listed.length && box.scrollHeight - box.scrollTop < box.clientHeight * 2) grow("to");
  }

  return (
    <>
      {searchable && <Search field={field} />}
      {question.multiple && <TickTools field={field} />}
      <div ref={list} class={searchable ? "options long scrolls" : "options"} onScroll={scrolled}>
        {from > 0 && (
          <button type="button" class="tool more" onClick={() => grow("from")}>
            Show earlier options ({from})
          </button>
        )}
        {drawn.map((position) => (
          <Row
            key={position}
            field={field}
            position={position}
            checked={checked.has(position)}
            active={searchable && position === field.searchTarget}
            stop={position === stop}
            assumed={kind === "guess" && picks.includes(position)}
          />
        ))}
        {to < listed.length && (
          <button type="button" class="tool more" onClick={() => grow("to")}>
            Show more options ({listed.length - to})
          </button>
        )}
        {listed.length === 0 && (
          <p class="empty">No option matches.{question.freeform && " Enter makes this your custom answer."}</p>
        )}
      </div>
    </>
  );
}

// The tools above a list: the search of a long one, and the ticking of many at once.
import type { JSX } from "preact";
import { SKIP_ROW } from "../../../../core/rows.ts";
import { WORDS } from "../../../../core/words.ts";
import { partId } from "../state/place.ts";
import type { QuestionProps } from "./card.tsx";
import { Icon } from "./icons.tsx";

interface Props extends QuestionProps {
  /** The options that match. */
  listed: number[];
}

export function Search({ page, at: { q, question, answer, row }, listed }: Props): JSX.Element {
  const total = question.options.length;
  const search = (text: string): boolean => page.act({ type: "input", q, field: "search", text });
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="text"
        inputMode="search"
        role="combobox"
        id={partId(q, "search")}
        value={answer.search}
        placeholder={`${WORDS.search} ${total} options`}
        aria-label={WORDS.search}
        aria-expanded="true"
        aria-controls={partId(q, "list")}
        aria-activedescendant={listed.includes(row) || row === SKIP_ROW ? partId(q, row) : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => search(currentTarget.value)}
      />
      <span class="count" aria-live="polite">
        {answer.search.trim() && `${listed.length} of ${total}`}
      </span>
      {answer.search && (
        <button type="button" class="tool" aria-label="Clear the search" onClick={() => search("")}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

export function TickTools({ page, at: { q, entry }, listed }: Props): JSX.Element {
  const ticked = new Set(entry.picks);
  const hasAll = listed.length > 0 && listed.every((option) => ticked.has(option));
  return (
    <div class="tick-tools">
      <span class="count">{ticked.size} selected</span>
      <button
        type="button"
        class="tool"
        disabled={listed.length === 0}
        onClick={() => page.act({ type: "tickAll", q })}
      >
        {hasAll ? "Select none" : "Select all"}
      </button>
      <button
        type="button"
        class="tool"
        disabled={ticked.size === 0 && !entry.text}
        onClick={() => page.act({ type: "clear", q })}
      >
        Clear
      </button>
    </div>
  );
}

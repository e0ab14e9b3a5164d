import type { JSX, Ref } from "preact";

interface Props {
  name: string;
  inputRef: Ref<HTMLInputElement>;
  query: string;
  /** The position of the match that the cursor is on, and how many there are. */
  current: number;
  count: number;
  onQuery(query: string): void;
  onStep(by: 1 | -1): void;
}

export function FindBar({ name, inputRef, query, current, count, onQuery, onStep }: Props): JSX.Element {
  const tally = count === 0 ? "No match" : `${current + 1} of ${count}`;
  return (
    <search class="find">
      <input
        ref={inputRef}
        type="search"
        aria-label={`Find in the ${name}`}
        placeholder={`Find in the ${name}`}
        value={query}
        onInput={(event) => onQuery(event.currentTarget.value)}
      />
      <output class="count">{query && tally}</output>
      {count > 0 && (
        <>
          <button type="button" class="tool" aria-label="Previous match" onClick={() => onStep(-1)}>
            ↑
          </button>
          <button type="button" class="tool" aria-label="Next match" onClick={() => onStep(1)}>
            ↓
          </button>
        </>
      )}
    </search>
  );
}

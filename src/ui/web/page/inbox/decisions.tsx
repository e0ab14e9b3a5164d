// What was decided in every project: search, pin and forget.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LONGEST_QUERY } from "../../../../core/search.ts";
import { plural } from "../../../../core/text.ts";
import { WORDS } from "../../../../core/words.ts";
import type { DecisionsQuery, DecisionsReply } from "../../protocol.ts";
import { pastText, post } from "../net/api.ts";
import { directionOf } from "../view/direction.ts";

type RowChange = NonNullable<DecisionsQuery["change"]>;

function Row({ row, change }: { row: DecisionsReply["rows"][number]; change(change: RowChange): void }): JSX.Element {
  const { id, question, choice, remarks, facts, pinned } = row;
  const [isAsking, setAsking] = useState(false);
  const button = (label: string, onClick: () => void): JSX.Element => (
    <button type="button" class="button" onClick={onClick}>
      {label}
    </button>
  );
  // Keep it takes the place of Forget, so a double tap forgets nothing.
  return (
    <li>
      <strong dir={directionOf(question)}>{question}</strong>
      {[choice, ...remarks].map((text, index) => (
        <p key={index} dir={directionOf(text)}>
          {text}
        </p>
      ))}
      <p class="facts">{facts}</p>
      <div class="changes">
        {button(pinned ? WORDS.unpin : WORDS.pin, () => change({ does: pinned ? "unpin" : "pin", id }))}
        {button(isAsking ? "Keep it" : WORDS.forget, () => setAsking(!isAsking))}
        {isAsking && button(`${WORDS.forget} for good`, () => change({ does: "forget", id }))}
      </div>
    </li>
  );
}

export function Decisions({ onBack }: { onBack(): void }): JSX.Element {
  const [words, setWords] = useState("");
  const [reply, setReply] = useState<DecisionsReply>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef(0);
  async function load(change?: RowChange): Promise<void> {
    const turn = ++latest.current;
    try {
      const next = await post<DecisionsReply>("decisions", { words, change });
      if (turn !== latest.current) return;
      setReply(next);
      setFailure(undefined);
    } catch (error) {
      setFailure(pastText(error));
    }
  }
  useLayoutEffect(() => {
    document.title = "Decisions";
    void load();
  }, [words]);

  const { rows, more = 0, problems = [] } = reply ?? {};
  return (
    <main class="inbox decisions">
      <header>
        <h1>Decisions</h1>
        <button type="button" class="button" onClick={onBack}>
          Inbox
        </button>
      </header>
      <input
        type="search"
        aria-label={WORDS.search}
        placeholder={WORDS.search}
        maxLength={LONGEST_QUERY}
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      <div role="status">
        {[failure, ...problems].filter(Boolean).map((problem) => (
          <p key={problem} class="notice warning">
            {problem}
          </p>
        ))}
        {rows?.length === 0 && (
          <p class="empty">{words.trim() ? "No decision matches." : "Nothing is recorded yet."}</p>
        )}
      </div>
      <ul>
        {rows?.map((row) => (
          <Row key={row.id} row={row} change={load} />
        ))}
      </ul>
      {more > 0 && <p class="empty">Search to find the {plural(more, "older decision")}.</p>}
    </main>
  );
}

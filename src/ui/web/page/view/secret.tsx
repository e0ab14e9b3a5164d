// A secret's masked field. Its value is held by `Answering` alone, until it is written to its file.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { OWN_ROW } from "../../../../core/rows.ts";
import { WORDS } from "../../../../core/words.ts";
import { partId } from "../state/place.ts";
import type { QuestionProps } from "./card.tsx";
import { Icon } from "./icons.tsx";

/** A password field drops line breaks, so it is given one sign in the place of each. */
function shownAs(value: string): string {
  return value.replaceAll("\n", "␊").replaceAll("\r", "␍");
}

/** The value after the edit that left `shown` in the field. What the edit did not touch is taken from `value`. */
function edited(value: string, shown: string): string {
  const before = shownAs(value);
  const most = Math.min(before.length, shown.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === shown[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === shown.at(-1 - tail)) tail++;
  return value.slice(0, head) + shown.slice(head, shown.length - tail) + value.slice(value.length - tail);
}

export function Secret({ page, at: { q, question, answer, entry } }: QuestionProps): JSX.Element {
  const { answering, connection } = page;
  const [isRevealed, setRevealed] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const value = answering.secret(q);
  const saved = connection.expired.includes(q) ? "Expired. Enter it again." : WORDS.secretSaved;
  // Set by hand, so that the value is never an attribute in the document.
  useLayoutEffect(() => {
    if (input.current && input.current.value !== shownAs(value)) input.current.value = shownAs(value);
  });

  function paste(event: ClipboardEvent): void {
    const box = event.currentTarget as HTMLInputElement;
    const [text, from, to] = [
      event.clipboardData?.getData("text/plain") ?? "",
      box.selectionStart ?? 0,
      box.selectionEnd ?? 0,
    ];
    event.preventDefault();
    box.setRangeText(shownAs(text), from, to, "end");
    answering.typeSecret(q, value.slice(0, from) + text + value.slice(to));
  }

  return (
    <div class="secret">
      {connection.secretElsewhere ? (
        <p class="error">{connection.secretElsewhere}</p>
      ) : (
        <div class="secret-entry">
          <input
            ref={input}
            {...(isRevealed ? { type: "text" } : { type: "password" })}
            id={partId(q, OWN_ROW)}
            placeholder={answer.secret ? saved : (question.placeholder ?? "Type or paste")}
            aria-label="Secret"
            aria-describedby={partId(q, "about")}
            aria-required={question.required}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={({ currentTarget }) => answering.typeSecret(q, edited(value, currentTarget.value))}
            onPaste={paste}
          />
          <button type="button" class="button" onClick={() => setRevealed(!isRevealed)}>
            <Icon name="eye" />
            {isRevealed ? "Hide" : "Reveal"}
          </button>
        </div>
      )}
      <p id={partId(q, "about")}>
        <Icon name="lock" />
        {WORDS.secret}
        {value && entry.kind === "skipped" && <span class="badge warning">{WORDS.notSent}</span>}
      </p>
    </div>
  );
}

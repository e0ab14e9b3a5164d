import type { JSX } from "preact";
import { takesPositions } from "../../../../core/digits.ts";
import { plural } from "../../../../core/text.ts";
import { IS_MAC } from "../state/api.ts";
import type { Page } from "../state/page.ts";
import { Icon } from "./icons.tsx";
import { TextArea } from "./text-area.tsx";

const COMMAND = IS_MAC ? "⌘" : "Ctrl+";
const ALT = IS_MAC ? "⌥" : "Alt+";

/** The most useful first, since a narrow window shows only those that fit. */
function hints({ field, isQuestionnaire }: Page): [keys: string, effect: string][] {
  const count = field?.question.options.length ?? 0;
  if (document.activeElement?.id === "ask-back")
    return [
      ["Enter", "Send question"],
      ["Esc", "Back"],
    ];
  if (document.activeElement?.closest(".note"))
    return [
      ["Enter", "New line"],
      [`${COMMAND}Enter`, "Send"],
      ["Esc", "Close"],
    ];
  const all: ([string, string] | false | undefined)[] = [
    ["Enter", field && isQuestionnaire ? "Next" : "Send"],
    count > 0 && ["↑↓", "Move"],
    field?.question.multiple && ["Space", "Tick"],
    field &&
      takesPositions(field.question) &&
      count > 1 &&
      count <= 9 && [`1–${count}`, field?.question.multiple ? "Tick" : "Pick"],
    field && count === 0 && [IS_MAC ? "⇧Enter" : "Shift+Enter", "New line"],
    ["Esc", "Close"],
    field && [`${ALT}C`, "Comment"],
    field && !field.question.required && [`${ALT}S`, "Skip"],
    [`${ALT}B`, "Ask back"],
    [`${COMMAND}±`, "Zoom"],
  ];
  return all.filter((hint) => !!hint);
}

function AskBack({ page }: { page: Page }): JSX.Element {
  return (
    <div class="ask-back">
      <label for="ask-back">
        Ask back <span>The model replies, then asks again. Your picks are kept.</span>
      </label>
      <TextArea
        id="ask-back"
        value={page.draft.askBack}
        placeholder="What do you need to know first?"
        onFocus={() => page.show({ askingBack: true })}
        onText={(text) => page.edit({ type: "askBack", text })}
      />
      <button type="button" class="button" onClick={() => page.submit("clarify")}>
        Send question
      </button>
      <button type="button" class="button ghost square" aria-label="Close Ask back" onClick={() => page.closeAskBack()}>
        <Icon name="close" />
      </button>
    </div>
  );
}

function Notice({ page }: { page: Page }): JSX.Element {
  const offline = { message: "Pi cannot be reached. What you enter now is kept on this page only.", calm: false };
  const notice = page.connection.online ? page.view.notice : offline;
  return <div role="alert">{notice && <p class={notice.calm ? "notice" : "notice error"}>{notice.message}</p>}</div>;
}

export function Footer({ page }: { page: Page }): JSX.Element {
  const askingBack = page.view.askingBack ?? page.draft.askBack !== "";
  const guesses = page.isQuestionnaire ? page.guessCount : 0;
  const reachSubmit = (): void => {
    if (page.isQuestionnaire && page.field) page.edit({ type: "focus", q: page.fields.length });
  };
  return (
    <footer>
      <Notice page={page} />
      {askingBack && <AskBack page={page} />}
      <div class="bar">
        <ul class="hints" aria-label="Keys">
          {hints(page).map(([keys, effect]) => (
            <li key={keys}>
              <kbd>{keys}</kbd> {effect}
            </li>
          ))}
        </ul>
        {guesses > 0 && (
          <span class="count" id="guesses">
            Sends {plural(guesses, "recommendation")}
          </span>
        )}
        <button type="button" class="button ghost" title={`${ALT}X`} onClick={() => page.cancel()}>
          Cancel
        </button>
        <button
          type="button"
          class="button"
          title={`${ALT}B`}
          aria-expanded={askingBack}
          onClick={() => page.askBack()}
        >
          Ask back
        </button>
        <button
          type="button"
          id="submit"
          class="button primary"
          aria-disabled={page.lacksTick}
          aria-describedby={guesses > 0 ? "guesses" : undefined}
          aria-keyshortcuts={IS_MAC ? "Meta+Enter" : "Control+Enter"}
          onFocus={reachSubmit}
          onClick={() => page.send()}
        >
          Submit
          <span class="key" aria-hidden="true">
            {COMMAND}Enter
          </span>
        </button>
      </div>
    </footer>
  );
}

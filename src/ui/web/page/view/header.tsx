import type { JSX } from "preact";
import { plural } from "../../../../core/text.ts";
import { KINDS, WORDS } from "../../../../core/words.ts";
import type { Page } from "../state/page.ts";
import { partId } from "../state/place.ts";
import { directionOf } from "./direction.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";

/** From this length on, a heading is set like a paragraph. */
const LONG_HEADING = 160;

export function Header({ page }: { page: Page }): JSX.Element {
  const { kind, questions, title, command } = page.form;
  const { source, label } = page.connection;
  const lone = page.isQuestionnaire ? undefined : questions[0];
  const text = lone?.question ?? title ?? plural(questions.length, "question");
  const isLong = text.length > LONG_HEADING || text.includes("\n");
  return (
    <header class="top">
      {page.back && (
        <button type="button" class="button ghost square back" aria-label={WORDS.later} onClick={() => page.later()}>
          <Icon name="back" />
        </button>
      )}
      <p class="eyebrow">
        <span>{[kind && KINDS[kind], label, command && source?.cwd, lone && title].filter(Boolean).join(" · ")}</span>
        {source?.running === false && <span class="badge warning">Not running</span>}
        {lone?.required && !kind && <span class="badge">Required</span>}
      </p>
      <div class="heading scrolls" tabIndex={isLong ? 0 : undefined}>
        <h1 id={lone && partId(0, "title")} dir={directionOf(text)} class={isLong ? "long" : undefined}>
          <Inline text={text} />
        </h1>
      </div>
      <button
        type="button"
        class="button ghost square open-menu"
        aria-label="Appearance"
        aria-haspopup="dialog"
        title="Appearance"
        onClick={() => page.show({ dialog: "menu" })}
      >
        <Icon name="sliders" />
      </button>
    </header>
  );
}

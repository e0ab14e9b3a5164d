import type { JSX } from "preact";
import { isDone, standings } from "../../../../core/answers.ts";
import { plural } from "../../../../core/text.ts";
import type { Page } from "../state/page.ts";
import { Icon } from "./icons.tsx";
import { Inline } from "./inline.tsx";

/** From this length on, a heading is set like a paragraph. */
const LONG_HEADING = 160;

function heading({ form, isQuestionnaire }: Page): string {
  if (!isQuestionnaire) return form.questions[0]?.question ?? "";
  return form.title ?? plural(form.questions.length, "question");
}

function Progress({ page }: { page: Page }): JSX.Element {
  const done = standings(page.form, page.draft).filter(isDone).length;
  return (
    <label class="progress">
      <span>
        {done} of {page.fields.length} done
      </span>
      <progress value={done} max={page.fields.length} />
    </label>
  );
}

export function Header({ page }: { page: Page }): JSX.Element {
  const lone = page.isQuestionnaire ? undefined : page.form.questions[0];
  const text = heading(page);
  const isLong = text.length > LONG_HEADING || text.includes("\n");
  return (
    <header>
      <div class="heading scrolls" tabIndex={isLong ? 0 : undefined}>
        <p class="eyebrow">
          {["Pi", page.session, lone && page.form.title].filter(Boolean).join(" · ")}
          {lone?.required && <span class="badge">Required</span>}
          {lone && page.field?.answer.state === "skipped" && <span class="badge">Skipped</span>}
        </p>
        <h1 id="heading" dir="auto" class={isLong ? "long" : undefined}>
          <Inline text={text} />
        </h1>
      </div>
      {page.isQuestionnaire && <Progress page={page} />}
      <button
        type="button"
        class="button ghost square"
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

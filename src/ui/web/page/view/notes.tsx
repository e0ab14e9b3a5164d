import type { JSX } from "preact";
import { WORDS } from "../../../../core/words.ts";
import type { Page } from "../state/page.ts";
import { partId } from "../state/place.ts";
import type { QuestionProps } from "./card.tsx";
import { Icon } from "./icons.tsx";
import { TextArea } from "./text-area.tsx";

export function QuestionNote({ page, at: { q, question, answer } }: QuestionProps): JSX.Element {
  return (
    <div class="note">
      <label for={partId(q, "note")}>{WORDS.questionNote}</label>
      <TextArea
        id={partId(q, "note")}
        value={answer.note}
        placeholder={
          question.secret ? "The model will read this" : page.form.limits ? "" : "It goes with whatever you answer"
        }
        onText={(text) => page.act({ type: "input", q, field: "note", text })}
      />
    </div>
  );
}

export function RequestNote({ page }: { page: Page }): JSX.Element | false {
  const { note } = page.draft;
  if (note || page.answering.field === "requestNote") {
    return (
      <div class="note">
        <label for="request-note">{WORDS.requestNote}</label>
        <TextArea
          id="request-note"
          value={note}
          onText={(text) => page.act({ type: "input", field: "requestNote", text })}
        />
      </div>
    );
  }
  return (
    page.isQuestionnaire && (
      <button type="button" class="tool request-note" onClick={() => page.act({ type: "open", field: "requestNote" })}>
        <Icon name="comment" />
        {WORDS.requestNote}
      </button>
    )
  );
}

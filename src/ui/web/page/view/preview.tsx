// An option's preview: in a pane that follows the focus, or in one column under the option itself.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { DocumentView } from "../rich/document.tsx";
import type { Page } from "../state/page.ts";
import type { QuestionProps } from "./card.tsx";
import { Inline } from "./inline.tsx";

export interface PeekProps extends QuestionProps {
  /** The option whose preview the person has opened, which picks nothing. */
  peeked?: number;
  peek(option?: number): void;
}

/** In a pane, a look ends when the person goes back to the options. In one column it stays until it is closed. */
export function usePeek(page: Page): Pick<PeekProps, "peeked" | "peek"> {
  const [look, setLook] = useState<{ option?: number; since?: object }>({});
  return {
    peeked: page.appearance.isNarrow || look.since === page.lastOnRows ? look.option : undefined,
    peek: (option) => setLook({ option, since: page.lastOnRows }),
  };
}

/** The option on whose preview a comment is being typed. */
export function commentedOption({ page, at }: QuestionProps): number | undefined {
  const { preview } = (page.answering.field === "comment" && page.draft.comments[page.draft.comment]) || {};
  return preview?.q === at.q ? preview.option : undefined;
}

export function PreviewBody({ page, at, option }: QuestionProps & { option: number }): JSX.Element {
  const text = at.question.options[option]?.preview;
  if (!text) return <p class="empty">This option has no preview.</p>;
  return (
    <div class="preview-body">
      <DocumentView key={option} page={page} kind="preview" text={text} source={{ q: at.q, option }} />
    </div>
  );
}

export function PreviewPane({ page, at, peeked, peek }: PeekProps): JSX.Element | null {
  const { question, entry, row } = at;
  const [isOpen, setOpen] = useState(!page.isQuestionnaire);
  if (!question.options.some(({ preview }) => preview)) return null;
  const commented = commentedOption({ page, at });
  const option = commented ?? peeked ?? (row >= 0 ? row : (entry.picks[0] ?? 0));
  return (
    <details
      class="preview"
      open={isOpen || (commented ?? peeked) !== undefined}
      onToggle={({ currentTarget: { open } }) => {
        setOpen(open);
        if (!open) peek();
      }}
    >
      <summary>
        Preview of{" "}
        <strong>
          <Inline text={question.options[option]?.label ?? ""} />
        </strong>
      </summary>
      <PreviewBody page={page} at={at} option={option} />
    </details>
  );
}

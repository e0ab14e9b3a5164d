// An option's preview: in a pane that follows the focus, or in one column under the option itself.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { QuestionProps } from "./card.tsx";
import { PreviewDocument } from "./documents.tsx";
import { Inline } from "./inline.tsx";

export interface PeekProps extends QuestionProps {
  /** The option whose preview the person has opened, which picks nothing. */
  peeked?: number;
  peek(option?: number): void;
}

/** With `follows`, an open preview goes along when the focus moves to another row. */
export function usePeek(row: number, follows: boolean): Pick<PeekProps, "peeked" | "peek"> {
  const [, redraw] = useState({});
  const { current } = useRef<{ row: number; peeked?: number }>({ row });
  if (follows && row !== current.row && row >= 0 && current.peeked !== undefined) current.peeked = row;
  current.row = row;
  return {
    peeked: current.peeked,
    peek(option) {
      current.peeked = option;
      redraw({});
    },
  };
}

/** The option on whose preview a comment is being typed. */
export function commentedOption({ page, at }: QuestionProps): number | undefined {
  const { preview } = (page.answering.field === "comment" && page.draft.comments[page.draft.comment]) || {};
  return preview?.q === at.q ? preview.option : undefined;
}

export function PreviewBody({ page, at, option }: QuestionProps & { option: number }): JSX.Element {
  if (!at.question.options[option]?.preview) return <p class="empty">This option has no preview.</p>;
  return (
    <div class="preview-body">
      <PreviewDocument key={option} page={page} q={at.q} option={option} />
    </div>
  );
}

export function PreviewPane({ page, at, peeked, peek }: PeekProps): JSX.Element | null {
  const { question, entry, row } = at;
  if (!question.options.some(({ preview }) => preview)) return null;
  const commented = commentedOption({ page, at });
  const option = commented ?? peeked ?? (row >= 0 ? row : (entry.picks[0] ?? 0));
  return (
    <details
      class="preview"
      open={!page.isQuestionnaire || (commented ?? peeked) !== undefined}
      onToggle={({ currentTarget }) => peek(currentTarget.open ? option : undefined)}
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

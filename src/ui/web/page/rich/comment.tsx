import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { linesLabel, type Numbered } from "../../../../core/document/comments.ts";
import { directionOf } from "../view/direction.ts";
import { TextArea } from "../view/text-area.tsx";

export interface CommentActions {
  edit(comment: Numbered): void;
  type(text: string): void;
  save(): void;
  remove(): void;
}

function Editor({ comment, actions }: { comment: Numbered; actions: CommentActions }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  // The document may be drawn after the page has placed the focus, as on a reload.
  useLayoutEffect(() => {
    const area = ref.current?.querySelector("textarea");
    area?.focus();
    area?.setSelectionRange(area.value.length, area.value.length);
    ref.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div ref={ref} class="comment typed">
      <label for="comment">Comment on {linesLabel(comment).toLowerCase()}</label>
      <TextArea id="comment" value={comment.text} onText={actions.type} />
      <div class="comment-actions">
        <button type="button" class="button ghost" onClick={actions.remove}>
          Remove
        </button>
        <button type="button" class="button" onClick={actions.save}>
          Save
        </button>
      </div>
    </div>
  );
}

export function CommentView(props: { comment: Numbered; isTyped: boolean; actions: CommentActions }): JSX.Element {
  const { comment, isTyped, actions } = props;
  if (isTyped) return <Editor comment={comment} actions={actions} />;
  const lines = linesLabel(comment);
  return (
    <div class="comment saved">
      <p dir={directionOf(comment.text)}>
        <strong>{lines}</strong> {comment.text}
      </p>
      <button
        type="button"
        class="tool"
        aria-label={`Edit the comment on ${lines.toLowerCase()}`}
        onClick={() => actions.edit(comment)}
      >
        Edit
      </button>
    </div>
  );
}

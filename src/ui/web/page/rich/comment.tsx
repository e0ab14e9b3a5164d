// Comments between a document's lines: saved, being typed, and from the last round.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  commentText,
  type DocumentId,
  linesLabel,
  type Numbered,
  passageOf,
  passageText,
  typedComment,
} from "../../../../core/document/comments.ts";
import { type EarlierComment, earlierLabel } from "../../../../core/document/round.ts";
import type { Action } from "../../../../core/reduce/step.ts";
import type { Page } from "../state/page.ts";
import { directionOf } from "../view/direction.ts";
import { TextArea } from "../view/text-area.tsx";

export interface CommentActions {
  edit(comment: Numbered): void;
  type(text: string): void;
  suggest(text: string): void;
  /** The lines that a comment is on, as they were written. */
  textOf(comment: Numbered): string;
  save(): void;
  remove(): void;
  sendAgain(earlier: EarlierComment): void;
}

/** `leave` takes the keyboard back to the document, where a second Enter cannot send. */
export function commentActions(page: Page, source: DocumentId, leave: () => void): CommentActions {
  const finish = (action: (index: number) => Action): void => {
    const comment = typedComment(page.draft);
    if (!comment) return;
    page.actInPlace(action(comment.index));
    leave();
  };
  return {
    edit: (comment) => page.actInPlace({ type: "comment", passage: passageOf(source, comment) }),
    type: (text) => page.actInPlace({ type: "input", field: "comment", text }),
    suggest: (text) => page.actInPlace({ type: "suggest", text }),
    textOf: (comment) => passageText(page.form, comment),
    save: () => finish(() => ({ type: "escape" })),
    remove: () => finish((index) => ({ type: "uncomment", index })),
    sendAgain({ again }) {
      page.actInPlace({ type: "addComment", comment: again });
      leave();
    },
  };
}

function Editor({ comment, actions }: { comment: Numbered; actions: CommentActions }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const [isSuggesting, setSuggesting] = useState(comment.replace !== undefined);
  // The document may be drawn after the page has placed the focus, as on a reload.
  useLayoutEffect(() => {
    const area = ref.current?.querySelector<HTMLTextAreaElement>(
      isSuggesting && !comment.text ? "#suggestion" : "#comment",
    );
    area?.focus();
    area?.setSelectionRange(area.value.length, area.value.length);
    ref.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const wasSuggesting = useRef(isSuggesting);
  useLayoutEffect(() => {
    if (!wasSuggesting.current && isSuggesting) ref.current?.querySelector<HTMLElement>("#suggestion")?.focus();
  }, [isSuggesting]);

  function suggestDeleting(): void {
    actions.suggest("");
    actions.save();
  }

  return (
    <div ref={ref} class="comment typed">
      <label for="comment">Comment on {linesLabel(comment).toLowerCase()}</label>
      <TextArea id="comment" value={comment.text} onText={actions.type} />
      {isSuggesting && <label for="suggestion">Suggested text. An empty one deletes.</label>}
      {isSuggesting && (
        <TextArea id="suggestion" value={comment.replace ?? actions.textOf(comment)} onText={actions.suggest} />
      )}
      <div class="comment-actions">
        {!isSuggesting && (
          <span>
            <button type="button" class="tool" onClick={() => setSuggesting(true)}>
              Suggest a text
            </button>
            <button type="button" class="tool" onClick={suggestDeleting}>
              Suggest deleting
            </button>
          </span>
        )}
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
        <strong>{lines}</strong> {commentText(comment)}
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

export function EarlierView(props: {
  earlier: EarlierComment;
  isAgain: boolean;
  actions: CommentActions;
}): JSX.Element {
  const { earlier, isAgain, actions } = props;
  return (
    <div class={`comment earlier lines-${earlier.lines}`}>
      <div>
        <strong>{earlierLabel(earlier)}</strong>
        <p dir={directionOf(earlier.text)}>{isAgain ? "It goes again, below." : earlier.text}</p>
      </div>
      {!isAgain && (
        <button type="button" class="tool" onClick={() => actions.sendAgain(earlier)}>
          Send again
        </button>
      )}
    </div>
  );
}

// A run of blocks. A long document draws each one when it comes near the screen, and then only when it changes.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Block, firstLine } from "../../../../core/document/blocks.ts";
import { type Annotation, annotationsUnder } from "../../../../core/document/margin.ts";
import { BlockView } from "./blocks.tsx";
import { type CommentActions, CommentView, EarlierView } from "./comment.tsx";

export interface BlockRun {
  blocks: Block[];
  /** The position of its first block in the document. */
  start: number;
  /** Its first source line, and that of the next stretch. */
  line: number;
  nextLine: number;
  /** About how many rows it takes. */
  rows: number;
}

const ROWS = 100;
const COLUMNS = 80;

function rowsOf(block: Block): number {
  if ("lines" in block) return block.lines.length;
  if ("rows" in block) return block.rows.length * 1.5;
  return "text" in block ? 1 + Math.floor(block.text.length / COLUMNS) : 0.5;
}

export function stretchesOf(blocks: Block[]): BlockRun[] {
  const stretches: BlockRun[] = [];
  blocks.forEach((block, start) => {
    let last = stretches.at(-1);
    if (!last || last.rows >= ROWS) {
      // Stretches of removed lines share the line that follows them, which is looked for once.
      const line = last?.blocks.every(({ from }) => from === 0) ? last.line : firstLine(blocks, start);
      if (last) last.nextLine = line;
      last = { blocks: [], start, line, nextLine: Infinity, rows: 0 };
      stretches.push(last);
    }
    last.blocks.push(block);
    last.rows += rowsOf(block);
  });
  return stretches;
}

interface Props {
  stretch: BlockRun;
  /** Draw it now, wherever it is. */
  isWanted: boolean;
  dark: boolean;
  annotations: Annotation[];
  /** The position of the comment that is being typed. */
  typed: number | undefined;
  actions: CommentActions;
  onDrawn(): void;
}

export function StretchView({ stretch, isWanted, dark, annotations, typed, actions, onDrawn }: Props): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const [wasNear, setNear] = useState(false);
  const own = annotationsUnder(annotations, stretch.line, stretch.nextLine);
  const isDrawn = wasNear || isWanted || own.length > 0;
  useEffect(() => {
    if (isDrawn) {
      setNear(true);
      onDrawn();
      return undefined;
    }
    const observer = new IntersectionObserver((entries) => setNear(entries.some((entry) => entry.isIntersecting)));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [isDrawn, onDrawn]);

  const state = JSON.stringify([own, own.some((each) => "comment" in each && each.comment.index === typed) && typed]);
  // `state` stands for the comments, which are new objects each time.
  return useMemo(() => {
    if (!isDrawn) return <div ref={ref} style={{ height: `${stretch.rows * 1.35}rem` }} />;
    const under = (line: number, nextLine: number): JSX.Element[] =>
      annotationsUnder(own, line, nextLine).map((each) =>
        "comment" in each ? (
          <CommentView
            key={`${each.comment.from}-${each.comment.to}`}
            comment={each.comment}
            isTyped={each.comment.index === typed}
            actions={actions}
          />
        ) : (
          <EarlierView key={each.earlier.index} earlier={each.earlier} isAgain={each.isAgain} actions={actions} />
        ),
      );
    return (
      <div>
        {stretch.blocks.map((block, index) => (
          <BlockView
            key={index}
            block={block}
            nextLine={Math.min(firstLine(stretch.blocks, index + 1), stretch.nextLine)}
            dark={dark}
            under={under}
          />
        ))}
      </div>
    );
  }, [stretch, isDrawn, dark, state, actions]);
}

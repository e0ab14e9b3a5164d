// A document's blocks as elements. Whatever shows source lines carries them as `data-from` and `data-to`.

import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  type Block,
  type Code,
  type Compared,
  codeText,
  type Lines,
  type Table,
} from "../../../../core/document/blocks.ts";
import { wordRuns } from "../../../../core/document/comparison.ts";
import { leastWidth } from "../frame/cells.ts";
import { directionOf } from "../view/direction.ts";
import { Inline } from "../view/inline.tsx";
import { Diagram } from "./diagram.tsx";
import type { Token } from "./highlight.ts";
import { loadLibrary } from "./libraries.ts";

interface Props<Kind = Block> {
  block: Kind;
  /** The source line that is drawn after this block. */
  nextLine: number;
  dark: boolean;
  /** What goes under a source line, given the line that is drawn next. */
  under(line: number, nextLine: number): ComponentChildren[];
}

/** Code with a drawing in it scrolls, where other code wraps. */
const ART = /[\u2500-\u257f]|\+[-=]{3,}/;
/** So many columns share even a phone's width, rather than scroll. */
const FEW_COLUMNS = 3;

function placed({ from, to }: Lines): Record<string, number> {
  return from > 0 ? { "data-from": from, "data-to": to } : {};
}

function CodeView({ block, nextLine, under }: Props<Code>): JSX.Element {
  const { lines, language } = block;
  const [tokens, setTokens] = useState<Token[][]>([]);
  useEffect(() => {
    if (!language || language === "diff") return;
    // Code reads well enough without colours if the highlighter cannot be loaded.
    loadLibrary("highlight")
      .then(({ highlight }) => setTokens(highlight(codeText(lines), language)))
      .catch(() => {});
  }, [lines, language]);
  const isArt = lines.some(({ text }) => ART.test(text));
  return (
    <pre class={`code ${isArt ? "art" : ""} ${block.continues ? "continues" : ""}`}>
      {lines.map(({ line, text, change }, index) => (
        <Fragment key={index}>
          <span class={`source-line ${change ?? ""}`} {...placed({ from: line, to: line })}>
            {tokens[index]?.map(({ text: piece, className }, at) => (
              <span key={at} class={className}>
                {piece}
              </span>
            )) ?? text}
            {"\n"}
          </span>
          {under(line, lines[index + 1]?.line ?? nextLine)}
        </Fragment>
      ))}
    </pre>
  );
}

function TableView({ block: { rows, alignments }, nextLine, under }: Props<Table>): JSX.Element {
  const share = `(100cqw - var(--numbers)) / ${alignments.length} - 1.25rem`;
  const least = (text: string): string =>
    alignments.length > FEW_COLUMNS ? leastWidth(text) : `min(${leastWidth(text)}, ${share})`;
  const drawn = rows.map(({ line, cells }, index) => {
    const Cell = index === 0 ? "th" : "td";
    const below = under(line, rows[index + 1]?.line ?? nextLine);
    return (
      <Fragment key={index}>
        <tr {...placed({ from: line, to: line })}>
          {alignments.map((alignment, column) => (
            <Cell key={column} class={alignment} data-number={column === 0 && line > 0 ? line : undefined}>
              <div dir={directionOf(cells[column] ?? "")} style={{ minWidth: least(cells[column] ?? "") }}>
                <Inline text={cells[column] ?? ""} />
              </div>
            </Cell>
          ))}
        </tr>
        {below.length > 0 && (
          <tr class="below">
            <td colSpan={alignments.length}>{below}</td>
          </tr>
        )}
      </Fragment>
    );
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard
    <div class="table" tabIndex={0}>
      <table>
        <thead>{drawn[0]}</thead>
        <tbody>{drawn.slice(1)}</tbody>
      </table>
    </div>
  );
}

const CHANGE_TAGS = { added: "ins", removed: "del", kept: "span" } as const;

/** The style sheet adds the line's sign, and strikes or underlines its changed words. */
function ComparedView({ line }: { line: Compared }): JSX.Element {
  const Tag = CHANGE_TAGS[line.change];
  return (
    <Tag dir={directionOf(line.text)}>
      {wordRuns(line).map((run, index) => (index % 2 === 1 ? <mark key={index}>{run}</mark> : run))}
    </Tag>
  );
}

function content(block: Exclude<Block, Code | Table>, dark: boolean): ComponentChildren {
  switch (block.kind) {
    case "prose":
      return (
        <p dir={directionOf(block.text)}>
          {block.marker && <span class="marker">{block.marker} </span>}
          <span>
            <Inline text={block.text} />
          </span>
        </p>
      );
    case "heading": {
      // The page's own first heading is the question.
      const Heading = `h${Math.min(6, block.level + 1)}` as "h2";
      return (
        <Heading dir={directionOf(block.text)}>
          <Inline text={block.text} />
        </Heading>
      );
    }
    case "caption":
    case "warning":
    case "fold":
      return block.text;
    case "compared":
      return <ComparedView line={block} />;
    case "picture":
      return <img src={block.address} alt={block.text} />;
    case "diagram":
      return <Diagram source={codeText(block.lines)} dark={dark} />;
    case "rule":
      return <hr />;
    case "gap":
      return undefined;
  }
}

export function BlockView(props: Props): JSX.Element {
  const { block, nextLine, dark, under } = props;
  const marker = block.kind === "prose" && block.marker ? block.marker.length + 1 : 0;
  const style = { "--quotes": block.quotes, "--indent": block.indent - marker, "--marker": marker };
  return (
    <div class="block" style={block.quotes + block.indent > 0 ? style : undefined}>
      {block.kind === "code" ? (
        <CodeView {...props} block={block} />
      ) : block.kind === "table" ? (
        <TableView {...props} block={block} />
      ) : (
        <>
          <div class={`source-line is-${block.kind}`} {...placed(block)}>
            {content(block, dark)}
          </div>
          {under(block.from, nextLine)}
        </>
      )}
    </div>
  );
}

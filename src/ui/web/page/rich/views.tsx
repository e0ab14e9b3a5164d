// Which view of a document shows: a context that was read before also has its changes.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Block, Lines } from "../../../../core/document/blocks.ts";
import type { ContextView } from "../../../../core/document/views.ts";
import { cursorStops } from "./lines.ts";
import { type BlockRun, stretchesOf } from "./stretch.tsx";

export type ViewName = ContextView["name"];

export interface Layout {
  name: ViewName;
  blocks: Block[];
  stretches: BlockRun[];
  stops: Lines[];
}

interface Views {
  names: ViewName[];
  shown: Layout;
  /** Returns the layout that shows from now on. */
  turnTo(name: ViewName): Layout;
}

/** Shows `first` or else the first of `views`, and the first again whenever `views` is another list. */
export function useViews(views: [ContextView, ...ContextView[]], first?: ViewName): Views {
  const [chosen, setChosen] = useState({ name: first, views });
  const layouts = useMemo(() => new Map<ViewName, Layout>(), [views]);
  const layoutOf = (wanted: ViewName | undefined): Layout => {
    const view = views.find(({ name }) => name === wanted) ?? views[0];
    const known = layouts.get(view.name);
    if (known) return known;
    const blocks = view.blocks();
    const layout = { name: view.name, blocks, stretches: stretchesOf(blocks), stops: cursorStops(blocks) };
    layouts.set(view.name, layout);
    return layout;
  };
  return {
    names: views.map(({ name }) => name),
    shown: layoutOf(chosen.views === views ? chosen.name : undefined),
    turnTo(name) {
      setChosen({ name, views });
      return layoutOf(name);
    },
  };
}

interface BarProps {
  names: ViewName[];
  shown: ViewName;
  onTurn(name: ViewName): void;
  /** Goes to the previous or next change. Absent where there is none. */
  onStep?(by: 1 | -1): void;
}

export function ViewBar({ names, shown, onTurn, onStep }: BarProps): JSX.Element {
  return (
    <div class="views">
      {names.length > 1 &&
        names.map((name) => (
          <button
            key={name}
            type="button"
            class={name === shown ? "tool on" : "tool"}
            aria-pressed={name === shown}
            onClick={() => onTurn(name)}
          >
            {name}
          </button>
        ))}
      {onStep && (
        <>
          <button
            type="button"
            class="tool"
            title="Previous change: ["
            aria-label="Previous change"
            onClick={() => onStep(-1)}
          >
            ↑
          </button>
          <button type="button" class="tool" title="Next change: ]" aria-label="Next change" onClick={() => onStep(1)}>
            ↓
          </button>
        </>
      )}
    </div>
  );
}

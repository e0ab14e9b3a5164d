import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { directionOf } from "./direction.ts";

interface Props {
  id: string;
  value: string;
  onText(text: string): void;
  tabIndex?: number;
  placeholder?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
  "aria-required"?: boolean;
}

/** A text field that grows with its text, as far as the style sheet lets it. */
export function TextArea({ onText, ...props }: Props): JSX.Element {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const area = ref.current;
    if (!area || CSS.supports("field-sizing", "content")) return;
    area.style.height = "";
    if (props.value) area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
  }, [props.value]);
  return (
    <textarea
      ref={ref}
      class="scrolls"
      rows={1}
      dir={directionOf(props.value)}
      onInput={(event) => onText(event.currentTarget.value)}
      {...props}
    />
  );
}

/** Characters as people count them, near enough: a pair of surrogates is one. */
export function CharacterCount({ text }: { text: string }): JSX.Element {
  const count = text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);
  return (
    <span class="count">
      {count.toLocaleString("en")} {count === 1 ? "character" : "characters"}
    </span>
  );
}

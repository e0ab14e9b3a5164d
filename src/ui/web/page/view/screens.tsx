// What is shown when there is no question to show.

import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { WORDS } from "../../../../core/words.ts";
import { Gone } from "../net/connection.ts";
import { typedTexts } from "../net/ending.ts";
import { Icon, type IconName } from "./icons.tsx";

interface ScreenProps {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
  onBack?(): void;
}

export function Screen({ icon, title, children, onBack }: ScreenProps): JSX.Element {
  return (
    <main class="screen">
      <span class={`screen-mark ${icon}`}>
        <Icon name={icon} />
      </span>
      <h1 aria-live="polite">{title}</h1>
      {children}
      {onBack && (
        <button type="button" class="button primary" onClick={onBack}>
          Back to the inbox
        </button>
      )}
    </main>
  );
}

/** It copies through the selection, since the clipboard's own interface needs a secure context. */
export function Copyable({ children }: { children: ComponentChildren }): JSX.Element {
  const text = useRef<HTMLDivElement>(null);
  const [isCopied, setCopied] = useState(false);
  function copy(): void {
    if (text.current) getSelection()?.selectAllChildren(text.current);
    setCopied(document.execCommand("copy"));
  }
  return (
    <div class="copyable">
      <div ref={text} dir="auto">
        {children}
      </div>
      <button type="button" class="button" onClick={copy}>
        {isCopied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

/** Of a request that `isGone`, nobody here knows what was sent. */
export function Unsent({ texts, isGone }: { texts: string[]; isGone: boolean }): JSX.Element | false {
  return (
    texts.length > 0 && (
      <section class="record" aria-label={isGone ? "Entered here" : "Not sent"}>
        <h2>You entered this here{isGone ? ". Whether it was sent is not known" : ", and it was not sent"}</h2>
        {texts.map((text, index) => (
          <Copyable key={index}>{text}</Copyable>
        ))}
      </section>
    )
  );
}

export function Failure({ error, onBack }: { error: unknown; onBack?(): void }): JSX.Element {
  if (error instanceof Gone) {
    return (
      <Screen icon="minus" title={WORDS.notOpen} onBack={onBack}>
        {error.unsent && <Unsent texts={typedTexts(error.unsent)} isGone />}
      </Screen>
    );
  }
  return (
    <Screen icon="close" title="This question could not be shown here" onBack={onBack}>
      <p role="alert">{errorText(error)}</p>
      <p>You can still answer it in the terminal, where your draft is kept.</p>
    </Screen>
  );
}

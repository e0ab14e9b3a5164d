// The documents of a request: its context, an option's preview, and a question's detail.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type DocumentProps, DocumentView } from "../rich/document.tsx";
import { useHasPainted } from "../state/first-paint.ts";
import type { Page } from "../state/page.ts";

let hasDrawnOne = false;

/** The first document takes a while, so the options are painted before it, also when they follow the inbox's list. */
function LazyDocument(props: DocumentProps): JSX.Element {
  const isPainted = useHasPainted();
  const [isDue, setDue] = useState(hasDrawnOne || !isPainted);
  useEffect(() => {
    hasDrawnOne = true;
    setDue(true);
  }, []);
  return isPainted && isDue ? <DocumentView {...props} /> : <div class="document" />;
}

export function ContextDocument({ page }: { page: Page }): JSX.Element {
  return <LazyDocument page={page} kind="context" text={page.form.context ?? ""} />;
}

export function PreviewDocument({ page, q, option }: { page: Page; q: number; option: number }): JSX.Element {
  const { preview = "" } = page.form.questions[q]?.options[option] ?? {};
  return <LazyDocument key={`${q} ${option}`} page={page} kind="preview" text={preview} source={{ q, option }} />;
}

/** It stands above the options, which would move under the pointer if it came later. */
export function Detail({ page, source }: { page: Page; source: string }): JSX.Element {
  return <DocumentView key={source} page={page} kind="detail" text={source} />;
}

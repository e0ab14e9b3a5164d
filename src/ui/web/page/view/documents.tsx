// The documents of a request: its context, an option's preview, and a question's detail.

import type { JSX } from "preact";
import { DocumentView } from "../rich/document.tsx";
import type { Page } from "../state/page.ts";

export function ContextDocument({ page }: { page: Page }): JSX.Element {
  return <DocumentView page={page} kind="context" text={page.form.context ?? ""} />;
}

export function PreviewDocument({ page, q, option }: { page: Page; q: number; option: number }): JSX.Element {
  const { preview = "" } = page.form.questions[q]?.options[option] ?? {};
  return <DocumentView key={`${q} ${option}`} page={page} kind="preview" text={preview} source={{ q, option }} />;
}

export function Detail({ page, source }: { page: Page; source: string }): JSX.Element {
  return <DocumentView key={source} page={page} kind="detail" text={source} />;
}

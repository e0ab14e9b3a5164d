// The documents of a request: its context, an option's preview, and a question's detail.
import type { JSX } from "preact";
import { previewMarkdown } from "../../../../core/preview.ts";
import { Markdown } from "../rich/markdown-view.tsx";
import type { Page } from "../state/page.ts";

export function ContextDocument({ page }: { page: Page }): JSX.Element {
  const { context = "", contextError } = page.form;
  return (
    <>
      {contextError && <p class="error">{contextError}</p>}
      <Markdown source={context} dark={page.appearance.isDark} />
    </>
  );
}

export function PreviewDocument({ page, q, option }: { page: Page; q: number; option: number }): JSX.Element {
  const { preview = "" } = page.form.questions[q]?.options[option] ?? {};
  return <Markdown source={previewMarkdown(preview)} dark={page.appearance.isDark} />;
}

export function Detail({ page, source }: { page: Page; source: string }): JSX.Element {
  return <Markdown source={source} dark={page.appearance.isDark} />;
}

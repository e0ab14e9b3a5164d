import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { Markdown } from "../rich/markdown-view.tsx";
import { Visual } from "../rich/visual.tsx";
import { IS_NATIVE } from "../state/api.ts";
import type { Page } from "../state/page.ts";
import { Card } from "./card.tsx";
import { CancelDialog, Menu } from "./dialogs.tsx";
import { Footer } from "./footer.tsx";
import { Header } from "./header.tsx";
import { Icon } from "./icons.tsx";
import { Failure, Farewell } from "./screens.tsx";
import { Split } from "./split.tsx";
import { TextArea } from "./text-area.tsx";

function RequestNote({ page }: { page: Page }): JSX.Element | null {
  const { note } = page.draft;
  if (!note && !page.view.noteOpen) {
    const open = (): void => {
      page.show({ noteOpen: true });
      page.focus("request-note");
    };
    return page.isQuestionnaire ? (
      <button type="button" class="tool request-note" onClick={open}>
        <Icon name="comment" />
        Comment on the whole request
      </button>
    ) : null;
  }
  return (
    <div class="note">
      <label for="request-note">Comment on the whole request</label>
      <TextArea
        id="request-note"
        value={note}
        onFocus={() => page.show({ noteOpen: true })}
        onText={(text) => page.edit({ type: "note", text })}
      />
    </div>
  );
}

function Questions({ page }: { page: Page }): JSX.Element {
  return (
    <div class="answers scrolls">
      <div class={page.isQuestionnaire ? "cards questionnaire" : "cards lone"}>
        {page.fields.map((field) => (
          <Card key={field.q} field={field} />
        ))}
        <RequestNote page={page} />
      </div>
    </div>
  );
}

function Context({ page }: { page: Page }): JSX.Element {
  const { context, html } = page.form;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="context scrolls" aria-label="Context" tabIndex={0}>
      {context && <Markdown source={context} dark={page.appearance.isDark} />}
      {html && <Visual html={html} appearance={page.appearance} />}
    </section>
  );
}

function Layout({ page }: { page: Page }): JSX.Element {
  const questions = <Questions page={page} />;
  const hasContext = page.form.context || page.form.html;
  const isWide = hasContext || (!page.isQuestionnaire && page.field?.question.options.some((each) => each.preview));
  return (
    <div class={isWide ? "app" : "app column"}>
      <Header page={page} />
      {hasContext ? <Split first={<Context page={page} />} second={questions} /> : <main>{questions}</main>}
      <Footer page={page} />
      {page.view.dialog === "menu" && <Menu page={page} />}
      {page.view.dialog === "cancel" && <CancelDialog page={page} />}
    </div>
  );
}

export function App({ page }: { page: Page }): JSX.Element {
  const [error] = useErrorBoundary(() => page.fail());
  const { ended } = page.connection;
  useEffect(() => {
    // Pi closes the native window itself. A browser may refuse, which leaves the farewell.
    if (ended && !IS_NATIVE) window.close();
  }, [ended]);

  if (ended) return <Farewell ending={ended} />;
  return error ? <Failure cause={errorText(error)} /> : <Layout page={page} />;
}

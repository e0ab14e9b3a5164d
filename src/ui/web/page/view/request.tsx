// One request, from its questions to how it ended.

import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { hasContext } from "../../../../core/background.ts";
import { IS_NATIVE } from "../net/api.ts";
import { startGuard } from "../state/guard.ts";
import { listen } from "../state/listeners.ts";
import type { Page } from "../state/page.ts";
import { Before } from "./before.tsx";
import { Card } from "./card.tsx";
import { classes } from "./classes.ts";
import { Context } from "./context.tsx";
import { CancelDialog, Menu } from "./dialogs.tsx";
import { awaitsReply, EndScreen, goOn } from "./ending.tsx";
import { Footer, OtherWays } from "./footer.tsx";
import { Header } from "./header.tsx";
import { RequestNote } from "./notes.tsx";
import { Failure } from "./screens.tsx";
import { Split } from "./split.tsx";

function Layout({ page }: { page: Page }): JSX.Element {
  const { kind, questions, html } = page.form;
  const isSplit = hasContext(page.form) || Boolean(html);
  const isWide = isSplit || (!page.isQuestionnaire && questions[0]?.options.some(({ preview }) => preview));
  const answers = (
    <div class="answers scrolls">
      <div class={page.isQuestionnaire ? "cards questionnaire" : "cards lone"}>
        <Before page={page} />
        {questions.map((_, q) => (
          <Card key={q} page={page} q={q} />
        ))}
        <RequestNote page={page} />
        {page.appearance.isNarrow && <OtherWays page={page} />}
      </div>
    </div>
  );
  return (
    <div
      class={classes(
        "app",
        (!isWide || kind === "notice") && "column",
        page.answering.pending !== undefined && "sending",
      )}
    >
      <div class="sheet">
        <Header page={page} />
        {kind === "notice" && (
          <main>
            <Context page={page} />
          </main>
        )}
        {kind !== "notice" &&
          (isSplit ? <Split first={<Context page={page} />} second={answers} /> : <main>{answers}</main>)}
      </div>
      <Footer page={page} />
      {page.local.dialog === "menu" && <Menu page={page} />}
      {page.local.dialog === "cancel" && <CancelDialog page={page} />}
    </div>
  );
}

export function RequestView({ page }: { page: Page }): JSX.Element {
  const { connection, appearance, back: onBack } = page;
  const [, redraw] = useState({});
  const [error] = useErrorBoundary(() => {
    page.hasFailed = true;
  });
  useLayoutEffect(() => {
    const showing = new AbortController();
    const stops = [page, connection, appearance].map((each) => each.subscribe(() => redraw({})));
    page.willShow();
    listen(page, showing.signal);
    connection.start();
    return () => {
      showing.abort();
      for (const stop of stops) stop();
      connection.stop();
    };
  }, []);
  useLayoutEffect(() => page.followDraft());

  const { ending } = connection;
  // A request that is reopened appears anew.
  useLayoutEffect(() => startGuard(), [ending === undefined]);
  const hasNothingToTell = ending?.delivery === "sent" && !ending.unsent && !awaitsReply(ending);
  const next = ending && awaitsReply(ending) && !ending.unsent ? connection.next : undefined;
  useEffect(() => {
    if (next) goOn(next);
  }, [next]);
  useEffect(() => {
    // The server closes the native window. A browser may refuse, which leaves the end screen.
    if (hasNothingToTell && !IS_NATIVE && !onBack) window.close();
  }, [hasNothingToTell]);

  if (ending) return <EndScreen page={page} ending={ending} />;
  return error ? <Failure error={error} onBack={onBack} /> : <Layout page={page} />;
}

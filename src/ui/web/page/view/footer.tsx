import type { JSX } from "preact";
import { pictureName } from "../../../../core/picture-paths.ts";
import { progressText, requestPictures } from "../../../../core/receipt.ts";
import { lacks } from "../../../../core/stops/limits.ts";
import { brief, plural } from "../../../../core/text.ts";
import { unmergedTexts } from "../../../../core/unmerged.ts";
import { WORDS } from "../../../../core/words.ts";
import { commandLabel, SUBMIT_KEY } from "../state/bindings.ts";
import type { Page } from "../state/page.ts";
import { Hints } from "./hints.tsx";
import { Icon } from "./icons.tsx";
import { ReceiptLine } from "./receipt.tsx";
import { TextArea } from "./text-area.tsx";

function AskBack({ page }: { page: Page }): JSX.Element {
  function close(): void {
    page.act({ type: "open", field: "askBack" });
    page.act({ type: "escape" });
  }
  return (
    <div class="ask-back">
      <label for="ask-back">
        {WORDS.askBack} <span>The model replies, then asks again.</span>
      </label>
      <button type="button" class="button ghost square" aria-label={`Close ${WORDS.askBack}`} onClick={close}>
        <Icon name="close" />
      </button>
      <TextArea
        id="ask-back"
        value={page.draft.askBack}
        placeholder={WORDS.askBackPrompt}
        onText={(text) => page.act({ type: "input", field: "askBack", text })}
      />
      <button type="button" class="button" onClick={() => page.act({ type: "clarify" })}>
        Send question
      </button>
    </div>
  );
}

function UnmergedEntries({ page }: { page: Page }): JSX.Element | false {
  const entries = unmergedTexts(page.form, page.draft);
  return (
    entries.length > 0 && (
      <section class="notice warning unmerged" aria-label={WORDS.unmerged}>
        {WORDS.unmerged}:
        {entries.map(({ index, label, text }) => (
          <div key={index}>
            <p dir="auto">
              {label}: <strong>{text}</strong>
            </p>
            {[true, false].map((isTaken) => (
              <button
                key={isTaken}
                type="button"
                class="button"
                onClick={() => page.act({ type: "unmerged", index, isTaken })}
              >
                {isTaken ? WORDS.takeOffer : "Discard"}
              </button>
            ))}
          </div>
        ))}
      </section>
    )
  );
}

function Notices({ page }: { page: Page }): JSX.Element {
  const { connection, answering, local } = page;
  return (
    <div role="alert">
      <UnmergedEntries page={page} />
      {connection.warning && <p class="notice warning">{connection.warning}</p>}
      {answering.notice && <p class="notice error">{answering.notice.message}</p>}
      {local.remark && <p class="notice">{local.remark}</p>}
    </div>
  );
}

/** What Submit would send. A questionnaire's cards each say their own part. */
function Summary({ page }: { page: Page }): JSX.Element {
  const { receipt } = page.answering;
  const { entries, done, comments, askBack } = receipt;
  const [question, entry] = [page.form.questions[0], entries[0]];
  const guesses = entries.filter(({ kind }) => kind === "guess").length;
  return (
    <div class="summary">
      {!page.isQuestionnaire && question && entry ? (
        <ReceiptLine q={0} question={question} entry={entry} />
      ) : (
        <p class="progress">
          <progress aria-label="Answered" value={done} max={entries.length} />
          {progressText(receipt)}
          {guesses > 0 && <span class="aside">+ {guesses} guessed</span>}
        </p>
      )}
      {comments.length > 0 && <span class="badge">{plural(comments.length, "comment")}</span>}
      {requestPictures(receipt).map((path) => (
        <span key={path} class="badge">
          picture {pictureName(path)}
        </span>
      ))}
      {askBack && page.draft.askBackAside && (
        <span class="badge warning">
          {WORDS.askBack} “{brief(askBack, 20)}” {WORDS.notSent}
        </span>
      )}
    </div>
  );
}

function isAskingBack({ answering, draft }: Page): boolean {
  return answering.field === "askBack" || (draft.askBack !== "" && !draft.askBackAside);
}

/** The ways out besides Submit. In one column they end the column, which leaves the footer a single line. */
export function OtherWays({ page }: { page: Page }): JSX.Element {
  const { appearance } = page;
  return (
    <div class="other-ways">
      {!page.back && (
        <button type="button" class="button ghost" title="Esc" onClick={() => page.later()}>
          {WORDS.later}
        </button>
      )}
      <button
        type="button"
        class="button ghost"
        title={commandLabel("cancel", appearance.settings)}
        onClick={() => page.act({ type: "cancel", isConfirmed: false })}
      >
        {page.form.kind ? WORDS.dismiss : WORDS.cancel}
      </button>
      {!lacks(page.form, "askBack") && (
        <button
          type="button"
          class="button"
          title={commandLabel("askBack", appearance.settings)}
          aria-expanded={isAskingBack(page)}
          onClick={() => page.act({ type: "open", field: "askBack" })}
        >
          {WORDS.askBack}
        </button>
      )}
    </div>
  );
}

export function Footer({ page }: { page: Page }): JSX.Element {
  const { answering, appearance } = page;
  const isNotice = page.form.kind === "notice";
  return (
    <footer>
      <Notices page={page} />
      {isAskingBack(page) && <AskBack page={page} />}
      <div class="bar">
        {isNotice ? <div class="summary" /> : <Summary page={page} />}
        {!appearance.isNarrow && !isNotice && <OtherWays page={page} />}
        <button
          type="button"
          id="submit"
          class="button primary"
          aria-busy={answering.pending !== undefined}
          // The second half of a double click would pass a stop that the first has only just shown.
          onClick={({ detail }) => detail < 2 && page.act({ type: "send" })}
        >
          {answering.pending ? "Sending…" : isNotice ? WORDS.dismiss : WORDS.submit}
          <span class="key" aria-hidden="true">
            {SUBMIT_KEY}
          </span>
        </button>
      </div>
      {!isNotice && <Hints page={page} />}
    </footer>
  );
}

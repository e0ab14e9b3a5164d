// How a request ended: what was sent and from where, whether the agent has it, and what was entered here in vain.

import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import { commentText } from "../../../../core/document/comments.ts";
import { queuedText, unansweredText } from "../../../../core/endings.ts";
import { plainText } from "../../../../core/inline.ts";
import { distinctLabels, questionName } from "../../../../core/labels.ts";
import { entryText, isDone, type ReceiptEntry, receiptOf } from "../../../../core/receipt.ts";
import { placeText } from "../../../../core/source.ts";
import { plural } from "../../../../core/text.ts";
import type { Draft, Form } from "../../../../core/types.ts";
import { unsentTexts } from "../../../../core/unsent.ts";
import { WORDS } from "../../../../core/words.ts";
import { IS_NATIVE, pastText } from "../net/api.ts";
import type { EndReport } from "../net/ending.ts";
import type { Page } from "../state/page.ts";
import { directionOf } from "./direction.ts";
import { WHOLE } from "./receipt.tsx";
import { Copyable, Screen, Unsent } from "./screens.tsx";

const SUBJECTS = { answered: "Answer", skipped: "Skip", cancelled: "Cancellation", clarify: "Question" };

/** Whether this page asked back, so that the model's reply comes here. */
export function awaitsReply({ status, here }: EndReport): boolean {
  return here && status === "clarify";
}

/** Goes to the request that follows an Ask back: an address in the window, and an id in the inbox. */
export function goOn(next: string): void {
  const { state } = history;
  location.replace(next.startsWith("/") ? next : `#request=${encodeURIComponent(next)}`);
  // The entry still knows whether Back leads to the list.
  if (state) history.replaceState(state, "");
}

function titleOf(form: Form, { status, delivery, here, via = "" }: EndReport): string {
  if (status === "gone") return WORDS.notOpen;
  if (status === "assumed" || status === "withdrawn" || status === "handed") return unansweredText({ status, via });
  const subject = SUBJECTS[status];
  const cancelled = form.kind ? "Dismissed" : "Cancelled";
  const done = status === "cancelled" && delivery === "sent" ? cancelled : `${subject} ${delivery}`;
  return here || !via ? done : `${done} from ${via === "window" ? "another window" : placeText(via)}`;
}

function Sent({ form, draft, ending }: { form: Form; draft: Draft; ending: EndReport }): JSX.Element {
  const { entries, note, comments, askBack } = receiptOf(form, draft);
  const answers = form.questions.map((question, q) => {
    const entry = entries[q] as ReceiptEntry;
    // A guess fills in only where the request was answered.
    const isSent = ending.status === "answered" || isDone(entry);
    const { images } = entry;
    const said = isSent ? entryText(question, entry, WHOLE) : images.length > 0 && plural(images.length, "picture");
    const text = [said, entry.note && `${WORDS.note}: ${entry.note}`].filter(Boolean).join("\n");
    return [plainText(questionName(question)), text];
  });
  const lines = [
    [WORDS.askBack, ending.status === "clarify" ? askBack : ""],
    ...answers,
    [WORDS.requestNote, note],
    [plural(comments.length, "comment"), comments.map(commentText).join("\n")],
  ];
  const title = ending.delivery === "sent" ? "What was sent" : "What will be sent";
  return (
    <section class="record" aria-label={title}>
      <h2>{title}</h2>
      <dl>
        {lines.map(
          ([name, text], index) =>
            text && (
              <Fragment key={index}>
                <dt dir={directionOf(name)}>{name}</dt>
                <dd dir={directionOf(text)}>{text}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </section>
  );
}

function unsentEntries(form: Form, { sent, unsent, status, via = "" }: EndReport): string[] {
  if (!unsent) return [];
  const picks = form.questions.map((question, q) => {
    const lost = unsent.answers[q]?.picks?.filter((pick) => !sent?.answers[q]?.picks?.includes(pick));
    return plainText(distinctLabels(question, lost ?? []).join(", "));
  });
  const texts = unsentTexts(form, unsent, sent && status !== "gone" ? { status, via, replacement: sent } : undefined);
  return [...picks, ...texts.map(({ text }) => text)].filter(Boolean);
}

/** The question comes back with its draft, to be changed and sent again, or left open. */
function TakeBack({ page, onFailure }: { page: Page; onFailure(message?: string): void }): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  async function takeBack(): Promise<void> {
    setBusy(true);
    onFailure(undefined);
    await page.connection.takeBack().catch((error) => onFailure(pastText(error)));
    setBusy(false);
  }
  return (
    <button type="button" class="button" disabled={isBusy} onClick={takeBack}>
      {isBusy ? "Taking it back…" : `${WORDS.takeBack} or change`}
    </button>
  );
}

export function EndScreen({ page, ending }: { page: Page; ending: EndReport }): JSX.Element {
  const { delivery, resume, sent } = ending;
  const { warning, expired, next } = page.connection;
  const [failure, setFailure] = useState<string>();
  const icon = sent && ending.status !== "cancelled" ? "check" : "minus";
  return (
    <Screen icon={delivery !== "sent" ? "clock" : icon} title={titleOf(page.form, ending)} onBack={page.back}>
      {delivery === "queued" && <p>{queuedText({ until: ending.until })}</p>}
      {awaitsReply(ending) && !next && <p role="status">What the agent says or asks next shows here.</p>}
      {awaitsReply(ending) && next && (
        <button type="button" class="button primary" onClick={() => goOn(next)}>
          Read the reply
        </button>
      )}
      {delivery === "sent" && !awaitsReply(ending) && !page.back && !IS_NATIVE && <p>You can close this page.</p>}
      {expired.length > 0 && (
        <p class="error">
          Its secret has expired, so the agent cannot take this answer. Take it back, and enter the secret again.
        </p>
      )}
      {warning && <p class="error">{warning}</p>}
      {delivery === "queued" && <TakeBack page={page} onFailure={setFailure} />}
      {failure && (
        <p class="error" role="alert">
          {delivery === "sent" ? "It was too late to take it back." : `${failure} The answer may still be queued.`}
        </p>
      )}
      {delivery === "queued" && resume && (
        <section class="record" aria-label="To resume it">
          <h2>To resume it</h2>
          <Copyable>
            <code>{resume}</code>
          </Copyable>
        </section>
      )}
      {sent && <Sent form={page.form} draft={sent} ending={ending} />}
      <Unsent texts={unsentEntries(page.form, ending)} isGone={ending.status === "gone"} />
      {IS_NATIVE && (
        <button type="button" class="button" onClick={() => page.later()}>
          Close
        </button>
      )}
    </Screen>
  );
}

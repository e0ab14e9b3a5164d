// Every request of the inbox, with what has become of it.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ageText } from "../../../../core/age.ts";
import { plural } from "../../../../core/text.ts";
import { KINDS } from "../../../../core/words.ts";
import type { ListEntry } from "../../protocol.ts";
import type { LiveList } from "../net/list.ts";
import { stashed, unsavedIds } from "../net/stash.ts";
import { directionOf } from "../view/direction.ts";
import type { Visits } from "./visits.ts";

type Tone = "" | "accent" | "warning";

const SECTIONS: [title: string, has: (entry: ListEntry) => boolean][] = [
  ["Open", ({ end }) => !end],
  ["Not with the agent yet", ({ end }) => end !== undefined && end.delivery !== "sent"],
  ["Settled", ({ end }) => end?.delivery === "sent"],
];

function stateOf({ id, kind, end, expired, blocking, running }: ListEntry): [text: string, tone: Tone] {
  if (expired) return ["Secret expired", "warning"];
  if (!end) return blocking ? ["Agent is waiting", "warning"] : [running ? "Open" : "Not running", ""];
  if (end.delivery !== "sent") return ["Queued", "warning"];
  const isFromHere = end.version !== undefined && end.version === stashed("submitted", id)?.version;
  if (isFromHere) return end.status === "cancelled" ? [kind ? "Dismissed" : "Cancelled", ""] : ["Sent", "accent"];
  if (end.status === "assumed") return ["Agent went on", ""];
  return [end.status === "withdrawn" || end.status === "gone" ? "Withdrawn" : "Settled elsewhere", ""];
}

function Row({ entry, visits }: { entry: ListEntry; visits: Visits }): JSX.Element {
  const { id, subject, label, askedAt, questions, begun, end, kind } = entry;
  const [state, tone] = stateOf(entry);
  const facts = [
    kind && KINDS[kind],
    `${ageText(askedAt)} ago`,
    questions > 1 && plural(questions, "question"),
    begun && !end && "begun",
  ];
  return (
    <li>
      <a href={`#request=${encodeURIComponent(id)}`} class={end ? "ended" : undefined}>
        <span class="from">{label}</span>
        <span class={`badge ${tone}`}>{state}</span>
        <strong dir={directionOf(subject)}>{subject}</strong>
        <span class="facts">{facts.filter(Boolean).join(" · ")}</span>
        {!end && visits.hasUnkeptSecret(id) && (
          <span class="facts warning">Your secret is not saved, and goes when this page closes.</span>
        )}
      </a>
    </li>
  );
}

/** The way to what was entered here and has not reached the server: offline, or too late. */
function UnsavedRow({ id, entry }: { id: string; entry?: ListEntry }): JSX.Element {
  const { label, subject = "A question" } = entry ?? stashed("intro", id) ?? {};
  return (
    <li>
      <a href={`#request=${encodeURIComponent(id)}`}>
        <span class="from">{label}</span>
        <span class="badge warning">{entry?.end ? "Not sent" : "Not saved"}</span>
        <strong dir={directionOf(subject)}>{subject}</strong>
      </a>
    </li>
  );
}

export function List({ list, visits }: { list: LiveList; visits: Visits }): JSX.Element {
  const [, redraw] = useState({});
  const { entries, follower } = list;
  const { failure } = follower;
  useLayoutEffect(() => {
    const leave = list.subscribe(() => redraw({}));
    follower.start();
    return () => {
      leave();
      follower.stop();
    };
  }, []);
  const unsaved = unsavedIds();
  // While this tab lacks the focus, the one that has them may be in use, and its text newer.
  const maySave = !failure && document.hasFocus();
  useLayoutEffect(() => {
    for (const id of maySave ? unsaved : []) visits.open(id).catch(() => {});
  }, [maySave, unsaved.length]);

  const unsavedRows = unsaved.map((id) => (
    <UnsavedRow key={id} id={id} entry={entries?.find((each) => each.id === id)} />
  ));
  const others = entries?.filter(({ id }) => !unsaved.includes(id)) ?? [];
  const sections: [string, JSX.Element[]][] = [
    ["Kept only in this browser", unsavedRows],
    ...SECTIONS.map(([title, has]): [string, JSX.Element[]] => [
      title,
      others.filter(has).map((entry) => <Row key={entry.id} entry={entry} visits={visits} />),
    ]),
  ];
  const open = entries?.filter(({ end }) => !end).length;
  useLayoutEffect(() => {
    document.title = open ? `(${open}) Inbox` : "Inbox";
  }, [open]);
  return (
    <main class="inbox">
      <header>
        <h1>Inbox</h1>
        <button type="button" class="button" onClick={() => location.assign("#decisions")}>
          Decisions
        </button>
      </header>
      <div role="status">
        {failure && <p class="notice warning">{failure.message} The list catches up when it is back.</p>}
        {list.downLinks.map((text) => (
          <p key={text} class="notice warning">
            {text}
          </p>
        ))}
        {!entries && !failure && <p class="empty opening">Loading…</p>}
        {open === 0 && !failure && <p class="empty">Nothing is waiting. A new question shows here by itself.</p>}
      </div>
      {sections.map(
        ([title, rows]) =>
          rows.length > 0 && (
            <section key={title} aria-label={title}>
              <h2>{title}</h2>
              <ul>{rows}</ul>
            </section>
          ),
      )}
    </main>
  );
}

// Every request of the inbox, with what has become of it.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ageText } from "../../../../core/age.ts";
import { plural } from "../../../../core/text.ts";
import type { ListEntry } from "../../protocol.ts";
import { Unpaired } from "../net/api.ts";
import { LiveListing } from "../net/listing.ts";
import type { SharedSettings } from "../net/settings.ts";
import { directionOf } from "../view/direction.ts";

type Tone = "" | "accent" | "warning";

const SECTIONS: [title: string, has: (entry: ListEntry) => boolean][] = [
  ["Open", ({ end }) => !end],
  ["Not with the agent yet", ({ end }) => end !== undefined && end.delivery !== "sent"],
  ["Settled", ({ end }) => end?.delivery === "sent"],
];

function stateOf({ end, blocking, running }: ListEntry): [text: string, tone: Tone] {
  if (!end) return blocking ? ["Agent is waiting", "warning"] : [running ? "Open" : "Not running", ""];
  if (end.delivery !== "sent") return ["Queued", "warning"];
  if (end.here) return end.status === "cancelled" ? ["Cancelled", ""] : ["Sent", "accent"];
  if (end.status === "assumed") return ["Agent went on", ""];
  return [end.status === "withdrawn" || end.status === "gone" ? "Withdrawn" : "Settled elsewhere", ""];
}

function Row({ entry }: { entry: ListEntry }): JSX.Element {
  const { id, subject, label, askedAt, questions, begun, end } = entry;
  const [state, tone] = stateOf(entry);
  const facts = [`${ageText(askedAt)} ago`, questions > 1 && plural(questions, "question"), begun && !end && "begun"];
  return (
    <li>
      <a href={`#request=${encodeURIComponent(id)}`} class={end ? "ended" : undefined}>
        <span class="from">{label}</span>
        <span class={`badge ${tone}`}>{state}</span>
        <strong dir={directionOf(subject)}>{subject}</strong>
        <span class="facts">{facts.filter(Boolean).join(" · ")}</span>
      </a>
    </li>
  );
}

export function List({ settings, onUnpaired }: { settings: SharedSettings; onUnpaired(): void }): JSX.Element {
  const [listing] = useState(() => new LiveListing(settings));
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const leave = listing.subscribe(() => (listing.failure instanceof Unpaired ? onUnpaired() : redraw({})));
    listing.start();
    return () => {
      leave();
      listing.stop();
    };
  }, []);

  const { entries, failure } = listing;
  const open = entries?.filter(({ end }) => !end).length;
  useLayoutEffect(() => {
    document.title = open ? `(${open}) Inbox` : "Inbox";
  }, [open]);
  return (
    <main class="inbox">
      <h1>Inbox</h1>
      <div role="status">
        {failure && <p class="notice warning">{failure.message} The list catches up when it is back.</p>}
        {open === 0 && !failure && <p class="empty">Nothing is waiting. A new question shows here by itself.</p>}
      </div>
      {SECTIONS.map(([title, has]) => {
        const rows = entries?.filter(has).map((entry) => <Row key={entry.id} entry={entry} />) ?? [];
        return (
          rows.length > 0 && (
            <section key={title} aria-label={title}>
              <h2>{title}</h2>
              <ul>{rows}</ul>
            </section>
          )
        );
      })}
    </main>
  );
}

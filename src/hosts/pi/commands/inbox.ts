// /inbox
import { plainText } from "../../../core/inline.ts";
import { sourceText } from "../../../core/source.ts";
import { ageText, headline, queuedText, stateText } from "../../../inbox/words.ts";
import type { Item } from "../../../store/requests.ts";
import type { Front, Runtime } from "../runtime.ts";
import { pick, type Row } from "./picker.ts";

const HERE = "This session";

/** Those that hold an agent up first, then the open, then the queued. Within each, an asker's requests stand together. */
function ordered(items: Item[], isAwaited: (id: string) => boolean): string[] {
  const rank = ({ request, queued }: Item): number => (queued ? 2 : Number(!isAwaited(request.id)));
  const groups = Map.groupBy(
    items.toSorted((a, b) => rank(a) - rank(b)),
    (item) => [rank(item), item.source?.cwd, item.source?.agent, item.source?.name].join("\n"),
  );
  return [...groups.values()].flatMap((group) => group.map(({ request }) => request.id));
}

function rowOf(item: Item, isAwaited: boolean): Row {
  const { request, source } = item;
  const state = source || isAwaited ? stateText(item, isAwaited) : "open";
  return {
    group: source ? sourceText(source) : HERE,
    label: plainText(headline(request)),
    description: `${ageText(request.askedAt)} · ${state}`,
  };
}

export async function showInbox(runtime: Runtime, front: Front): Promise<void> {
  const { ctx, store, tell } = runtime;
  const { queue } = front;
  const viewer = await queue.viewer();
  if (!viewer) return;
  const { inbox, problems } = viewer;
  inbox.refresh();
  for (const problem of problems.splice(0)) tell(problem, "warning");
  const items = (): Item[] => [...store.open(), ...inbox.all().filter(({ outcome, queued }) => !outcome || queued)];
  if (items().length === 0) return tell("Nothing is waiting, here or in any other session.");
  const id = await pick<string>(ctx, {
    title: "Inbox",
    values: () => ordered(items(), (each) => queue.isAwaited(each)),
    row(each) {
      const item = queue.get(each);
      return item ? rowOf(item, queue.isAwaited(each)) : { label: "" };
    },
    subscribe(onChange) {
      const stops = [store, inbox].map((each) => each.subscribe(({ type }) => type !== "edited" && onChange()));
      return () => {
        for (const stop of stops) stop();
      };
    },
  });
  if (id === undefined || runtime.isOver) return;
  const item = queue.get(id);
  if (item?.queued) tell(`An answer is queued. ${queuedText(item.queued.resume)}`);
  else if (!item || item.outcome) tell("That question is no longer open.");
  else if (item.source) void viewer.visit(id, () => front.open(id));
  else void front.open(id);
}

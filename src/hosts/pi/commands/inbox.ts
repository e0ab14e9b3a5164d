// /inbox
import { queuedText } from "../../../core/endings.ts";
import { clean } from "../../../core/text.ts";
import { WORDS } from "../../../core/words.ts";
import { inListOrder, rowOf } from "../../../inbox/rows.ts";
import { endingText } from "../../../inbox/words.ts";
import { isUnfinished, type RequestState } from "../../../store/requests.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { pick } from "./picker.ts";

export async function showInbox(runtime: Runtime, sessionUi: SessionUi): Promise<void> {
  const { store, tell, warn } = runtime;
  const { queue } = sessionUi;
  const viewer = queue.viewer();
  const { inbox, problems } = viewer;
  inbox.refresh();
  for (const problem of [...problems.splice(0), ...inbox.downLinks()]) warn(problem);
  const items = (): RequestState[] => [
    ...store.all().filter(isUnfinished),
    ...inbox.unfinished().filter(({ chat }) => chat),
  ];
  if (items().length === 0) return tell("Nothing is waiting, here or in any other session.");
  const id = await pick<string>(runtime, {
    title: "Inbox",
    values: () => inListOrder(items(), (each) => queue.isAwaited(each)),
    row(each) {
      const item = queue.get(each);
      return item ? rowOf(item, queue.isAwaited(each), inbox.labelOf(each)) : { label: "" };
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
  if (item?.queued && item.outcome) {
    const said = `${endingText(item.request, item.draft, item.outcome)}\n${queuedText(item.queued)}`;
    if (
      (await runtime.dialogs.ui.select(clean(said), [WORDS.keepQueued, WORDS.takeBack])) !== WORDS.takeBack ||
      runtime.isOver
    )
      return;
    const refusal = await queue.takeBack(id);
    if (refusal) return warn(refusal);
  }
  if (!item || queue.get(id)?.outcome) tell("That question is no longer open.");
  else if (item.source) void viewer.visit(id, () => sessionUi.open(id));
  else void sessionUi.open(id);
}

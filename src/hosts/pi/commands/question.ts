// /question, and its shortcut.
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { shortHeadline } from "../../../core/background.ts";
import { brief } from "../../../core/text.ts";
import type { RequestState } from "../../../store/requests.ts";
import type { Runtime, SessionUi } from "../runtime.ts";
import { pick } from "./picker.ts";

const CLEAR = "clear";
const NONE = "No question is waiting. /decisions lists the earlier ones.";

function tellUnknown({ warn }: Runtime, id: string): void {
  warn(`No open question has the id “${brief(id, 20)}”.`);
}

/** Ends a question that the person has answered in chat. The model has that answer, so it is told nothing. */
async function clear(runtime: Runtime, named: string | undefined): Promise<void> {
  const { store, tell, warn } = runtime;
  const open = store.open();
  if (open.length === 0) return tell(NONE);
  const choose = (): Promise<RequestState | undefined> =>
    pick(runtime, {
      title: "Which did you answer in chat?",
      values: () => open,
      row: (item) => ({ label: shortHeadline(item.request) }),
    });
  const id = named ?? (open.length === 1 ? open[0] : await choose())?.request.id;
  if (id === undefined || runtime.isOver) return;
  const item = store.getOpen(id);
  if (!item) return tellUnknown(runtime, id);
  if (store.isAwaited(id)) return warn("The agent still waits for this one. Answer it, or send a message first.");
  store.settle(id, { status: "handed", via: "chat" });
  tell(`Cleared “${shortHeadline(item.request)}”. The model is told nothing.`);
}

export async function question(runtime: Runtime, sessionUi: SessionUi, args: string): Promise<void> {
  const [first, second] = args.split(/\s+/).filter(Boolean);
  if (first === CLEAR) return clear(runtime, second);
  const { queue } = sessionUi;
  if (queue.open().length === 0)
    runtime.tell(
      queue.elsewhere > 0 ? `No question is waiting here. /inbox has ${queue.elsewhere} from elsewhere.` : NONE,
    );
  else if (first && !queue.getOpen(first)) tellUnknown(runtime, first);
  else void sessionUi.open(first);
}

export function questionCompletions({ queue }: SessionUi, prefix: string): AutocompleteItem[] {
  const open = queue.open();
  const lead = prefix.startsWith(`${CLEAR} `) ? `${CLEAR} ` : "";
  const ids = open.map((item) => ({
    value: lead + item.request.id,
    label: item.request.id,
    description: shortHeadline(item.request),
  }));
  const clearing = { value: CLEAR, label: CLEAR, description: "Clear a question that you answered in chat" };
  // A completion for what is already typed would only take the Enter that sends it.
  return [...ids, ...(open.length > 0 ? [clearing] : [])].filter(
    ({ value }) => value.startsWith(prefix) && value !== prefix,
  );
}

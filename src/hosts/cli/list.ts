import { ageText } from "../../core/age.ts";
import { distinctLabels } from "../../core/labels.ts";
import { stateText, summaryOf } from "../../inbox/words.ts";
import { JoinedInbox } from "../../links/joined.ts";
import type { RequestState } from "../../store/requests.ts";
import { type Context, FLAG, jsonText, parse, print, tableText, warn } from "./command.ts";

const LINK_WAIT_SECONDS = 5;

function asJson({ request, queued, source }: RequestState): object {
  return {
    id: request.id,
    kind: request.kind ?? "question",
    state: queued ? "queued" : "open",
    askedAt: request.askedAt,
    source,
    command: request.command,
    questions: request.questions.map((each) => ({
      question: each.question,
      options: request.kind === "notice" ? [] : distinctLabels(each),
      multiple: each.multiple,
      secret: each.secret,
    })),
  };
}

function asTable(inbox: JoinedInbox, items: RequestState[]): string {
  const rows = items.map((item) => [
    item.request.id,
    ageText(item.request.askedAt),
    stateText(item, inbox.isAwaited(item.request.id)),
    inbox.labelOf(item.request.id),
    summaryOf(item.request),
  ]);
  return tableText(rows);
}

export async function run({ args, data }: Context): Promise<void> {
  const { json } = parse(args, { json: FLAG }).values;
  const inbox = new JoinedInbox({ data, warn });
  const printTable = (items: RequestState[]): unknown => items.length > 0 && print(asTable(inbox, items));
  // This machine's rows wait for no link.
  if (!json) printTable(inbox.unfinished());
  await inbox.connect({ seconds: LINK_WAIT_SECONDS });
  const items = inbox.unfinished();
  if (json) print(jsonText(items.map(asJson)));
  else if (items.length === 0) print(`Nothing is waiting${inbox.downLinks().length > 0 ? " on this machine" : ""}.`);
  else printTable(items.filter(({ source }) => source?.machine));
  for (const text of inbox.downLinks()) warn(text);
  inbox.close();
}

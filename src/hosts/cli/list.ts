import { ageText } from "../../core/age.ts";
import { distinctLabels } from "../../core/labels.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { stateText, summaryOf } from "../../inbox/words.ts";
import type { RequestState } from "../../store/requests.ts";
import { type Context, jsonText, parse, print, warn } from "./command.ts";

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

function asTable(inbox: Inbox, items: RequestState[]): string {
  const rows = items.map((item) => [
    item.request.id,
    ageText(item.request.askedAt),
    stateText(item, inbox.isAwaited(item.request.id)),
    inbox.labelOf(item.request.id),
    summaryOf(item.request),
  ]);
  const widths = [0, 1, 2, 3].map((column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n");
}

export function run({ args, data }: Context): void {
  const { values } = parse(args, { json: { type: "boolean" } });
  const inbox = new Inbox({ data, warn });
  const items = inbox.unfinished();
  if (values.json) print(jsonText(items.map(asJson)));
  else print(items.length > 0 ? asTable(inbox, items) : "Nothing is waiting.");
}

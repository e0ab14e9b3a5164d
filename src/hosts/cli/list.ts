import { distinctLabels } from "../../core/result.ts";
import { brief } from "../../core/text.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { ageText, sourceText } from "../../inbox/words.ts";
import type { Item, Source } from "../../store/requests.ts";
import { type Context, parse, print, warn } from "./command.ts";

function asJson({ request, queued, source }: Item): object {
  return {
    id: request.id,
    state: queued ? "queued" : "open",
    askedAt: request.askedAt,
    source,
    questions: request.questions.map((each) => ({
      question: each.question,
      options: distinctLabels(each),
      multiple: each.multiple,
      secret: each.secret,
    })),
  };
}

export function stateText(inbox: Inbox, { request, queued, source }: Item): string {
  if (queued) return "queued";
  if (inbox.isAwaited(request.id)) return "waiting";
  return source?.running ? "open" : "not running";
}

export function headline({ request: { title, questions } }: Item): string {
  const more = questions.length > 1 ? ` (+${questions.length - 1})` : "";
  return brief(title ?? questions[0]?.question ?? "", 100) + more;
}

function asTable(inbox: Inbox, items: Item[]): string {
  const rows = items.map((item) => [
    item.request.id,
    ageText(item.request.askedAt),
    stateText(inbox, item),
    sourceText(item.source as Source),
    headline(item),
  ]);
  const widths = [0, 1, 2, 3].map((column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).join("\n");
}

export function run({ args, data }: Context): void {
  const { values } = parse(args, { json: { type: "boolean" } });
  const inbox = new Inbox({ data, warn });
  const items = inbox.all().filter(({ outcome, queued }) => !outcome || queued);
  if (values.json) print(JSON.stringify(items.map(asJson)));
  else print(items.length > 0 ? asTable(inbox, items) : "Nothing is waiting.");
}

// Every project's decisions, for the served page.
import { changeEverywhere } from "../../../asking/change-decision.ts";
import { plainText } from "../../../core/inline.ts";
import { clip } from "../../../core/text.ts";
import { allRecords, searchAll } from "../../../decisions/record.ts";
import { choiceText, factsText, remarkLines, withPlainLabels } from "../../../decisions/words.ts";
import type { DecisionsQuery, DecisionsReply } from "../../../ui/web/protocol.ts";

const MOST_ROWS = 100;
const LONGEST_TEXT = 20_000;

export function decisionsReply(data: string, { words, change }: DecisionsQuery): DecisionsReply {
  const records = allRecords(data);
  if (change) changeEverywhere(data, records, change.does, change.id);
  const { decisions, problems } = searchAll(records, words);
  const shown = (text: string): string => clip(text, LONGEST_TEXT);
  const rows = decisions
    .filter(({ pinned }, index) => pinned || index < MOST_ROWS)
    .map((each) => ({
      id: each.id,
      question: plainText(shown(each.question)),
      choice: shown(choiceText(withPlainLabels(each))),
      remarks: remarkLines(each).map(shown),
      facts: `${factsText(each)}, ${each.project}`,
      pinned: each.pinned,
    }));
  return { rows, more: decisions.length - rows.length, problems };
}

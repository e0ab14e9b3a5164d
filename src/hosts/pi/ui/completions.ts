// `#` in Pi's editor completes a question that was asked in this session.
import { type AutocompleteItem, type AutocompleteProvider, fuzzyMatch } from "@earendil-works/pi-tui";
import { plainText } from "../../../core/inline.ts";
import { brief } from "../../../core/text.ts";
import type { RequestState } from "../../../store/requests.ts";

const MOST = 20;
/** Not "#123", and not the "##" of a heading. A space ends the token, so "# Title" is left alone too. */
const TOKEN = /(?:^|\s)(#(?![\d#])\S*)$/;

function tokenAt(lines: string[], line: number, column: number): string | undefined {
  return TOKEN.exec((lines[line] ?? "").slice(0, column))?.[1];
}

/** Newest first. */
function recent(items: RequestState[]): AutocompleteItem[] {
  const asked = items.filter(({ request }) => request.origin.kind === "tool" || request.origin.kind === "prose");
  const questions = asked.toReversed().flatMap(({ request }) => request.questions);
  return [...Map.groupBy(questions, ({ header, question }) => `${header}\n${question}`).values()]
    .slice(0, MOST)
    .flatMap(([each]) =>
      each
        ? [{ value: each.question, label: `#${plainText(each.header)}`, description: brief(each.question, 200) }]
        : [],
    );
}

export function withAskedQuestions(inner: AutocompleteProvider, items: () => RequestState[]): AutocompleteProvider {
  const ours = new WeakSet<AutocompleteItem>();
  return {
    triggerCharacters: [...(inner.triggerCharacters ?? []), "#"],
    async getSuggestions(lines, line, column, options) {
      const token = tokenAt(lines, line, column);
      const matches =
        token === undefined ? [] : recent(items()).filter(({ label }) => fuzzyMatch(token, label).matches);
      if (token === undefined || matches.length === 0) return inner.getSuggestions(lines, line, column, options);
      for (const match of matches) ours.add(match);
      return { items: matches, prefix: token };
    },
    applyCompletion(lines, cursorLine, cursorCol, item, prefix) {
      if (!ours.has(item)) return inner.applyCompletion(lines, cursorLine, cursorCol, item, prefix);
      const token = tokenAt(lines, cursorLine, cursorCol);
      // Typing can outrun the list.
      if (token === undefined) return { lines, cursorLine, cursorCol };
      const current = lines[cursorLine] ?? "";
      const inserted = (current.slice(0, cursorCol - token.length) + item.value.replaceAll("\t", "    ")).split("\n");
      const end = inserted.at(-1) ?? "";
      return {
        lines: lines.toSpliced(cursorLine, 1, ...inserted.with(-1, end + current.slice(cursorCol))),
        cursorLine: cursorLine + inserted.length - 1,
        cursorCol: end.length,
      };
    },
    shouldTriggerFileCompletion: (...args) => inner.shouldTriggerFileCompletion?.(...args) ?? true,
  };
}

import type { JSX } from "preact";
import { takesPositions } from "../../../../core/digits.ts";
import { canPin } from "../../../../core/earlier.ts";
import { entryText, type ReceiptEntry } from "../../../../core/receipt.ts";
import { isHiddenBySearch, isOnlyFocused } from "../../../../core/reduce/finish.ts";
import { WORDS } from "../../../../core/words.ts";
import { commandLabel, keyLabel, type PageCommand, SUBMIT_KEY } from "../state/bindings.ts";
import type { Page } from "../state/page.ts";

type PageHint = [keys: string | undefined, effect: string | JSX.Element, style?: string];

/** Enter picks the focused row, which Submit does not. Where it would send another answer, the hint names that. */
function enterEffect({ answering, isQuestionnaire }: Page): PageHint[1] {
  const { focus } = answering;
  if (!focus) return "Send";
  const { question, answer, row } = focus;
  if (question.multiple && answer.search.trim() && row >= 0) return "Tick";
  if (isQuestionnaire) return isOnlyFocused(focus) ? "Pick and go on" : "Next";
  const [now, sent] = [answering.receipt, answering.receiptAfter({ type: "enter" })].map(
    (each) => each?.entries[0] && { ...each.entries[0], prefilled: false },
  );
  const content = ({ picks, text, kind }: ReceiptEntry): string => JSON.stringify([picks, text, kind === "skipped"]);
  if (!sent || !now || content(sent) === content(now)) return "Send";
  return <strong data-says={`${WORDS.sends}: ${entryText(question, sent)}`} />;
}

/** The most useful first, since a narrow window shows only those that fit. */
function hintsOf(page: Page): (PageHint | false | undefined)[] {
  const { field, focus } = page.answering;
  const newLine: PageHint = [keyLabel("shift+enter"), "New line"];
  if (field === "askBack") return [["Enter", "Send question"], newLine, ["Esc", "Back"]];
  if (field === "comment") return [["Enter", "Done"], newLine];
  if (field === "note" || field === "requestNote")
    return [
      ["Esc", "Done"],
      ["Enter", "New line"],
      [SUBMIT_KEY, WORDS.submit],
    ];
  const { options = [], multiple, required, secret } = focus?.question ?? {};
  const command = (name: PageCommand, effect: string): PageHint => [
    commandLabel(name, page.appearance.settings),
    effect,
  ];
  const digits = Math.min(options.length, 9);
  const isOnRows = field === "rows" && focus;
  return [
    !(focus && isHiddenBySearch(focus)) && ["Enter", enterEffect(page), focus && "on-row"],
    options.length > 0 && ["↑↓", "Move"],
    multiple && field !== "text" && !focus?.answer.search && ["Space", "Tick"],
    isOnRows && digits > 1 && takesPositions(focus.question) && [`1–${digits}`, multiple ? "Tick" : "Pick"],
    field === "text" && !secret && newLine,
    command("note", WORDS.note),
    focus && !required && command("skip", WORDS.skip),
    command("askBack", WORDS.askBack),
    ["Esc", field === "rows" || options.length === 0 ? WORDS.later : "Back"],
    focus && canPin(page.form, focus.question) && command("pin", WORDS.pin),
  ];
}

export function Hints({ page }: { page: Page }): JSX.Element {
  const hints = hintsOf(page).filter((hint): hint is PageHint => Array.isArray(hint) && hint[0] !== undefined);
  return (
    <ul class="hints" aria-label="Keys">
      {hints.map(([keys, effect, style]) => (
        <li key={keys} class={style}>
          <kbd>{keys}</kbd> {effect}
        </li>
      ))}
    </ul>
  );
}

// The texts that the reader can show for the focused question.
import { visualWords } from "../../../core/background.ts";
import { type Block, GAP, UNNESTED } from "../../../core/document/blocks.ts";
import { codeBlocks } from "../../../core/document/code.ts";
import type { DocumentId } from "../../../core/document/comments.ts";
import { contextBlocks, lineBlocks, markdownBlocks, outside, previewBlocks } from "../../../core/document/index.ts";
import { focusOf } from "../../../core/focus.ts";
import { plainText } from "../../../core/inline.ts";
import { brief } from "../../../core/text.ts";
import type { Draft, Form, Question } from "../../../core/types.ts";

export interface Section {
  /** Sections with the same key hold the same text. */
  key: string;
  name: string;
  /** The document that its numbered lines are from. */
  source?: DocumentId;
  blocks(): Block[];
}

/** The panel may have cut a longer question. */
const SHORT_QUESTION = 80;

function spaced(...groups: Block[][]): Block[] {
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : [GAP, ...group]));
}

function contextSection(form: Form, q: number | undefined, windowKey: string | undefined): Section {
  const question = q === undefined ? undefined : form.questions[q];
  const where = windowKey ? `which ${windowKey} opens in a window` : "which the window shows";
  const blocks = (): Block[] =>
    spaced(
      [...lineBlocks("caption", form.title && plainText(form.title)), ...lineBlocks("heading", question?.question)],
      outside(markdownBlocks(question?.detail ?? "")),
      contextBlocks(form),
      lineBlocks("prose", visualWords(form, where)),
    );
  return { key: `context ${q}`, name: "Context", blocks };
}

function optionSection(form: Form, source: NonNullable<DocumentId>, isFocused: boolean): Section[] {
  const question = form.questions[source.q];
  const option = question?.options[source.option];
  if (!option) return [];
  const reason = question.guess?.picks.includes(source.option) ? question.guess.reason : undefined;
  const blocks = (): Block[] =>
    spaced(
      [
        ...lineBlocks("heading", option.label),
        ...lineBlocks("prose", reason),
        ...lineBlocks("prose", option.description),
      ],
      previewBlocks(option.preview ?? ""),
    );
  const name = !isFocused ? brief(plainText(option.label), 20) : option.preview ? "Preview" : "Option";
  return [{ key: `option ${source.q} ${source.option}`, name, source, blocks }];
}

function guessSection(q: number, { guess }: Question): Section[] {
  const text = guess?.text;
  if (!text) return [];
  return [{ key: `guess ${q}`, name: "Guess", blocks: () => outside(codeBlocks(text.split("\n"), 1, "", UNNESTED)) }];
}

/** The most likely to be wanted comes first. A preview that has comments is always among them. */
export function sectionsOf(form: Form, draft: Draft, windowKey: string | undefined): Section[] {
  const focus = focusOf(form, draft);
  const context = contextSection(form, focus?.q, windowKey);
  const commented = draft.comments.flatMap(({ preview }) => (preview ? optionSection(form, preview, false) : []));
  let sections = [context];
  if (focus) {
    const { q, question, row } = focus;
    const own = row >= 0 ? optionSection(form, { q, option: row }, true) : guessSection(q, question);
    const hasBackground =
      form.context || form.reply || form.html || question.detail || question.question.length > SHORT_QUESTION;
    const isOwnFirst = row >= 0 && (question.options[row]?.preview || !hasBackground);
    sections = isOwnFirst ? [...own, context] : [context, ...own];
  }
  return [...sections, ...commented].filter(({ key }, index, all) => all.findIndex((s) => s.key === key) === index);
}

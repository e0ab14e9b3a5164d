// The texts that the reader can show for the focused question.
import { hasContext, visualWords } from "../../../core/background.ts";
import { type Block, GAP, UNNESTED } from "../../../core/document/blocks.ts";
import { codeBlocks } from "../../../core/document/code.ts";
import type { DocumentId } from "../../../core/document/comments.ts";
import { lineBlocks, markdownBlocks, outside, previewBlocks } from "../../../core/document/index.ts";
import { type ContextView, contextViews } from "../../../core/document/views.ts";
import { focusOf } from "../../../core/focus.ts";
import { plainText } from "../../../core/inline.ts";
import { brief } from "../../../core/text.ts";
import type { ChangedFile, Draft, Form, Question } from "../../../core/types.ts";

/** The request as the reader's surface has it now. */
export interface Shown {
  form: Form;
  draft: Draft;
  changedFile?: ChangedFile;
}

export interface Section {
  /** Sections with the same key hold the same text. */
  key: string;
  name: string;
  /** The document that its numbered lines are from. */
  source?: DocumentId;
  /** Which view of the context it is, if any. */
  view?: ContextView["name"];
  blocks(): Block[];
}

/** The panel may have cut a longer question. */
const SHORT_QUESTION = 80;

function spaced(...groups: Block[][]): Block[] {
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : [GAP, ...group]));
}

function contextSections(
  { form, changedFile }: Shown,
  q: number | undefined,
  windowKey: string | undefined,
): Section[] {
  const question = q === undefined ? undefined : form.questions[q];
  const where = windowKey ? `which ${windowKey} opens in a window` : "which the window shows";
  return contextViews(form, changedFile).map((view, _, views) => ({
    key: `${view.name} ${q}`,
    name: views.length > 1 ? view.name : "Context",
    view: view.name,
    blocks: () =>
      spaced(
        [...lineBlocks("caption", form.title && plainText(form.title)), ...lineBlocks("heading", question?.question)],
        outside(markdownBlocks(question?.detail ?? "")),
        view.blocks(),
        lineBlocks("prose", visualWords(form, where)),
      ),
  }));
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
export function sectionsOf(shown: Shown, windowKey: string | undefined): Section[] {
  const { form, draft } = shown;
  const focus = focusOf(form, draft);
  const context = contextSections(shown, focus?.q, windowKey);
  const commented = draft.comments.flatMap(({ preview }) => (preview ? optionSection(form, preview, false) : []));
  let sections = context;
  if (focus) {
    const { q, question, row } = focus;
    const own = row >= 0 ? optionSection(form, { q, option: row }, true) : guessSection(q, question);
    const hasBackground = hasContext(form) || form.html || question.detail || question.question.length > SHORT_QUESTION;
    const isOwnFirst = row >= 0 && context.length === 1 && (question.options[row]?.preview || !hasBackground);
    sections = isOwnFirst ? [...own, ...context] : [...context, ...own];
  }
  return [...sections, ...commented].filter(({ key }, index, all) => all.findIndex((s) => s.key === key) === index);
}

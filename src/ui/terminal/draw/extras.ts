// The rows under a question or the review, each shown only while it has something: notes, Ask back, and messages.

import { beforeText } from "../../../core/before.ts";
import { decisionLines } from "../../../core/earlier.ts";
import { pictureName, picturePaths } from "../../../core/picture-paths.ts";
import { requestPictures } from "../../../core/receipt.ts";
import { brief, clean } from "../../../core/text.ts";
import { unmergedTexts } from "../../../core/unmerged.ts";
import { WORDS } from "../../../core/words.ts";
import { wrap } from "./lines.ts";
import { plainLines, type Scene } from "./scene.ts";
import { type ElasticRow, fixed, NOTHING, textRow } from "./text-row.ts";

export type Extra = "note" | "requestNote" | "askBack" | "pictures" | "before" | "unmerged" | "window" | "message";

interface SideField {
  field: "note" | "requestNote" | "askBack";
  /** The longest that leaves room for the text is used. */
  labels: string[];
  text: string;
  placeholder?: string;
  isAlwaysShown?: boolean;
  isUnsent?: boolean;
}

function sideRow(
  scene: Scene,
  { field, labels, text, placeholder = "", isAlwaysShown, isUnsent }: SideField,
): ElasticRow {
  const { theme, width } = scene;
  const isActive = scene.field === field;
  if (!text && !isActive && !isAlwaysShown) return NOTHING;
  const label = labels.find(({ length }) => length + 16 <= width) ?? labels[0]?.charAt(0);
  return textRow(scene, {
    field,
    prefix: theme.fg(isActive ? "accent" : "muted", `${label}: `),
    text,
    placeholder: theme.fg("dim", placeholder),
    width,
    click: { type: "open", field },
    isUnsent: isUnsent && text !== "",
  });
}

/** A click takes the entry after all. */
function unmergedRows({ theme, width, form, draft }: Scene): ElasticRow {
  const entries = unmergedTexts(form, draft).flatMap(({ index, label, text }) => {
    const said = theme.fg("warning", `${WORDS.unmerged}. ${label}: ${brief(text, 1000)}`);
    return plainLines(wrap(said, width), { from: 0, to: width, click: { type: "unmerged", index, isTaken: true } });
  });
  return fixed(entries);
}

export function extrasOf(scene: Scene): [Extra, ElasticRow][] {
  const { theme, width, form, focus, draft, field, keys, window, message } = scene;
  const said = (color: "muted" | "warning", text: string | undefined): ElasticRow =>
    text ? fixed(plainLines(wrap(theme.fg(color, clean(text)), width))) : NOTHING;
  const own = focus ? [...focus.entry.images, ...picturePaths(focus.entry.text, focus.entry.note)] : [];
  const pictures = [...own, ...requestPictures(scene.receipt)].map(pictureName).join(", ");
  const extras = Object.entries({
    note: sideRow(scene, {
      field: "note",
      labels: [WORDS.questionNote, WORDS.note],
      text: focus?.answer.note ?? "",
      placeholder: field === "note" || !keys.note ? "" : `${keys.note} to add one`,
      isAlwaysShown: focus?.question.noteOpen,
    }),
    requestNote: sideRow(scene, { field: "requestNote", labels: [WORDS.requestNote, WORDS.note], text: draft.note }),
    askBack: sideRow(scene, {
      field: "askBack",
      labels: [WORDS.askBack],
      text: draft.askBack,
      placeholder: WORDS.askBackPrompt,
      isUnsent: field !== "askBack",
    }),
    pictures: said("muted", pictures && `Pictures: ${pictures}`),
    before: said(
      "warning",
      [...decisionLines(form, draft, focus?.q), beforeText(form, draft)].filter(Boolean).join("\n"),
    ),
    unmerged: unmergedRows(scene),
    window: said("muted", [window?.address && `Window: ${window.address}`, window?.note].filter(Boolean).join("\n")),
    message: said("warning", message),
  }) as [Extra, ElasticRow][];
  return extras.filter(([, { want }]) => want > 0);
}

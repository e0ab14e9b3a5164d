// The Submit tab's list of what is about to be sent.
import { basename } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { type Standing, standings } from "../../../core/answers.ts";
import { plainText } from "../../../core/inline.ts";
import { distinctLabels } from "../../../core/result.ts";
import { brief, clean, clip } from "../../../core/text.ts";
import type { Question } from "../../../core/types.ts";
import { Document } from "../markdown/document.ts";
import { inline, pad, wrap } from "./lines.ts";
import { Pane } from "./pane.ts";
import type { Scene } from "./scene.ts";

/** A longer answer is read in its own tab. */
const LONGEST = 600;

function answerLine({ theme }: Scene, question: Question, { kind, picks, text, images }: Standing): string {
  if (kind === "skipped") return theme.fg("dim", "skipped");
  if (kind === "gap") return theme.fg("warning", question.required ? "needs an answer" : "not answered");
  const labels = inline(theme, clip(distinctLabels(question, picks).join(", "), LONGEST), "text");
  const words = [labels, clean(clip(text, LONGEST)), ...images.map((path) => clean(basename(path)))]
    .filter(Boolean)
    .join(", ");
  return kind === "guess" ? `${words}  ${theme.fg("warning", "(guess)")}` : words;
}

export function reviewPane(scene: Scene): Pane {
  const { theme, form, draft, width, memory } = scene;
  const asked = form.questions.map(({ question }) => plainText(brief(question, width)));
  const fits = asked.every((text) => visibleWidth(text) <= width * 0.55);
  const headers = fits ? asked : form.questions.map(({ header }) => plainText(header));
  const column = Math.min(Math.max(...headers.map(visibleWidth)), fits ? width : Math.floor(width / 3)) + 2;
  const parts = standings(form, draft).map((standing, q) => (): string[] => {
    const note = draft.answers[q]?.note.trim();
    const text = answerLine(scene, form.questions[q] as Question, standing);
    return wrap(note ? `${text}\n${theme.fg("muted", `Note: ${brief(note, LONGEST)}`)}` : text, width - column).map(
      (line, index) => pad(index === 0 ? theme.fg("muted", pad(headers[q] ?? "", column - 2)) : "", column) + line,
    );
  });
  const document = new Document(parts);
  document.measure(Infinity);
  return new Pane(document, memory.position("review"));
}

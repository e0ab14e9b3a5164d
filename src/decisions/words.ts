// A recorded decision in words: for a list, a search and a decision log.
import { dayOf } from "../core/earlier.ts";
import { plainText } from "../core/inline.ts";
import { answerRemark, answerText } from "../core/result.ts";
import { clean, oneLine } from "../core/text.ts";
import type { Answer } from "../core/types.ts";
import { WORDS } from "../core/words.ts";
import { type Recorded, stillHolding } from "./format.ts";

/** What is said after each change. */
export const DONE = {
  pin: "Pinned. New sessions in its project get it.",
  unpin: "Unpinned.",
  forget: "Forgotten.",
};

/** The answer, and how it came about unless the person simply gave it. */
export function choiceText({ answer, by, confirmed }: Recorded): string {
  const remark = by ? " (answered by an agent)" : confirmed ? " (assumed, confirmed)" : answerRemark(answer);
  return answerText(answer) + remark;
}

/** For a screen: the labels as they were drawn, without their marks. What the person typed stays as it is. */
export function withPlainLabels<Item extends { answer?: Answer }>(item: Item): Item {
  if (!item.answer) return item;
  const { selected, assumed } = item.answer;
  const labels = {
    selected: selected?.map(plainText),
    assumed: Array.isArray(assumed) ? assumed.map(plainText) : assumed,
  };
  return { ...item, answer: { ...item.answer, ...labels } };
}

export function remarkLines({ answer: { note }, remarks = [] }: Recorded): string[] {
  return [...(note ? [`${WORDS.note}: ${note}`] : []), ...remarks];
}

/** As "2026-06-30, pi, pinned". */
export function factsText({ at, agent, pinned, left }: Recorded): string {
  return [dayOf(at), agent, pinned && "pinned", left && "on a branch that was left"].filter(Boolean).join(", ");
}

export function searchText(decision: Recorded): string {
  const { id, question, answer, agent } = decision;
  return [id, question, answerText(answer), ...remarkLines(decision), agent].join("\n");
}

/** One line that Markdown shows as it is written: no markup, link, picture or HTML. */
function literal(line: string): string {
  return line.trim().replace(/[\\`*_[\]<>&|~$#@]|:(?=\/\/|\w+:)|(?<=www)\.|^[-+=:]|(?<=^\d+)[.)]/gi, "\\$&");
}

/** A list item of Markdown. Each text may have several lines. */
export function markdownItem(question: string, texts: string[]): string {
  const lines = clean(texts.join("\n")).split("\n").map(literal).filter(Boolean);
  return `- **${literal(oneLine(clean(question)))}** ${lines.join("\\\n  ")}`;
}

/** One project's decisions, under a heading for each day. */
function daysOf(decisions: Recorded[]): string[] {
  const holding = new Set(stillHolding(decisions));
  const itemOf = (each: Recorded): string => {
    const fate = each.left ? " (on a branch that was left)" : holding.has(each) ? "" : " (since answered anew)";
    return markdownItem(each.question, [choiceText(each) + fate, ...remarkLines(each)]);
  };
  const days = Map.groupBy(decisions, ({ at }) => dayOf(at));
  return [...days].map(([day, all]) => `## ${day}\n\n${all.map(itemOf).join("\n")}`);
}

/** A log to commit. It names no path unless it spans projects. */
export function decisionLog(decisions: Recorded[]): string {
  const projects = Map.groupBy(decisions, ({ project }) => project);
  const sections = [...projects].flatMap(([project, own]) => [
    ...(projects.size > 1 ? [`# ${literal(oneLine(project))}`] : []),
    ...daysOf(own),
  ]);
  return ["# Decisions", ...sections].join("\n\n");
}

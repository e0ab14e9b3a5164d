// Finds the questions in an assistant message, without a model. The result is a call for the call reader.
import { MAX_QUESTIONS } from "../../../core/limits.ts";
import { type ListItem, type Node, outline } from "./outline.ts";
import {
  inlineChoices,
  isAboutList,
  isQuestion,
  isRequest,
  pointsAtChoices,
  sentencesOf,
  wantsSeveral,
} from "./sentence.ts";

interface Choice {
  label: string;
  description?: string;
  recommended?: boolean;
}

export interface Found {
  question: string;
  description?: string;
  options: Choice[];
  multiple: boolean;
}

/** Questions come at the end of a long message, and the lexer's time on odd text grows faster than its length. */
const LONGEST = 12_000;
const LONGEST_LINE = 2000;

function toChoice({ text, inside }: ListItem): Choice {
  const recommended = /\((?:my )?recommend(?:ed|ation)\)/i;
  const bare = text
    .replace(recommended, "")
    .replace(/ +(\*\*)(?=\s|:|$)/, "$1")
    .trim();
  const [, label = bare, rest = ""] =
    /^\*\*(.+?):?\*\*[\s:—–-]*(.*)$/s.exec(bare) ?? /^(.{1,80}?)(?: +[—–-] +|: +|\n)(.*)$/s.exec(bare) ?? [];
  const nested = inside.flatMap((node) => (node.kind === "list" ? node.items.map((item) => item.text) : [node.text]));
  const description = [rest, ...nested].filter(Boolean).join("\n");
  return {
    label: label.trim().replace(/(?<=\w)[.,;]$|,? or$/, ""),
    ...(description && { description }),
    ...(recommended.test(text) && { recommended: true }),
  };
}

function found(question: string, around: string, items?: ListItem[]): Found {
  const options = items?.map(toChoice) ?? inlineChoices(question).map((label) => ({ label }));
  return { question, options, multiple: items !== undefined && wantsSeveral(around) };
}

/** A list whose items ask things is a questionnaire, not a set of choices. */
function isQuestionnaire(items: ListItem[]): boolean {
  const asks = ({ text, inside }: ListItem): boolean =>
    [text, ...inside.map((node) => (node.kind === "list" ? "" : node.text))].some((each) =>
      sentencesOf(each).some(isQuestion),
    );
  return items.filter(asks).length * 2 > items.length;
}

function choicesAt(nodes: Node[], index: number): ListItem[] | undefined {
  const [before, node] = [nodes[index - 1], nodes[index]];
  if (node?.kind !== "list" || node.items.length < 2) return undefined;
  // After "Would you like me to:", each item ends the sentence, question mark and all.
  if (before?.kind === "text" && /\b(?:me to|should I|shall I):$/i.test(before.text))
    return node.items.map((item) => ({ ...item, text: item.text.replace(/\?$/, "") }));
  return isQuestionnaire(node.items) ? undefined : node.items;
}

/** An item is one question, even where it takes two sentences to ask it. */
function fromItem({ text, inside }: ListItem): Found[] {
  const [first, ...others] = findIn([{ kind: "text", text }, ...inside]);
  if (!first || (inside.length > 0 && others.length > 0)) return first ? [first, ...others] : [];
  const description = text.replace(first.question, "").replace(/\*{4}/, "").trim();
  return [{ ...first, ...(description && { description }), ...(others.length > 0 && { options: [] }) }];
}

function findIn(nodes: Node[]): Found[] {
  const questions: Found[] = [];
  /** The last list that no question has claimed, while it is near enough to be pointed at. */
  let unclaimed: { items: ListItem[]; at: number } | undefined;
  let claimed = -1;
  nodes.forEach((node, index) => {
    if (node.kind === "list") {
      if (index === claimed) return;
      if (isQuestionnaire(node.items)) questions.push(...node.items.flatMap(fromItem));
      else if (node.items.length > 1) unclaimed = { items: node.items, at: index };
      return;
    }
    const sentences = sentencesOf(node.text);
    const below = choicesAt(nodes, index + 1);
    // "Why did it fail? The cache was stale." answers itself, and so does a heading over an explanation.
    const asked = sentences.filter(
      (each, at) =>
        isQuestion(each) && !(/^(?:(?:so,? )?why|so what|the \w+\?)/i.test(each) && at < sentences.length - 1),
    );
    if (node.kind === "heading" && !below && !/\b(?:you|I|we)\b/.test(node.text)) return;
    const lead =
      asked.at(-1) ??
      sentences.findLast(
        (each) => isRequest(each) || (each.endsWith(":") && /\b(?:would you like|do you want|should I)\b/i.test(each)),
      );
    for (const sentence of asked.slice(0, -1)) questions.push(found(sentence, node.text));
    if (lead === undefined) return;
    const isAboutClaimed =
      claimed >= 0 &&
      index === claimed + 1 &&
      (!isQuestion(lead) || /^which (?:one )?(?:do|would) you prefer\?$/i.test(lead));
    if (below) {
      claimed = index + 1;
      const description = below.map(({ text }) => `- ${text}`).join("\n");
      questions.push(isAboutList(lead) ? { ...found(lead, node.text), description } : found(lead, node.text, below));
    } else if (
      unclaimed &&
      index - unclaimed.at <= 3 &&
      pointsAtChoices(lead) &&
      !/^which (?!of|one|option|approach|would|do)\w+ (?:is|does)/i.test(lead)
    ) {
      questions.push(found(lead, node.text, unclaimed.items));
      unclaimed = undefined;
    } else if (isQuestion(lead) && !isAboutClaimed) questions.push(found(lead, node.text));
  });
  return questions;
}

/** Empty when the message asks nothing that can be told. */
export function parseProse(message: string): Found[] {
  const cut = Math.max(0, message.length - LONGEST);
  const isInCode = (message.slice(0, cut).match(/^ *```/gm)?.length ?? 0) % 2 === 1;
  const tail = (isInCode ? "```\n" : "") + message.slice(cut);
  // Deep nesting is the other thing that the lexer is slow at.
  const lines = tail.split("\n").map((line) =>
    line
      .slice(-LONGEST_LINE)
      .replace(/^(?:[ >*+-]|\d+\. ){40,}/, "")
      .replace(/([*_[(~<\\]){8,}/g, "$1"),
  );
  return findIn(outline(lines.join("\n"))).slice(0, MAX_QUESTIONS);
}

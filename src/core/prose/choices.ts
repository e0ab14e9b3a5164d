// Finds the choices that a message surely offers. Unless every question in it has such a list, it finds none.
import { withoutRecommendation } from "../call/recommended.ts";
import { hasQuestionMark, type ProseLine, sentencesOf } from "./lines.ts";

/** A question as the call reader takes it. */
interface OfferedChoice {
  question: string;
  options: { label: string; description?: string }[];
}

/** Where a label ends and its description starts: at a dash or a colon, outside code and brackets. */
const LABEL = /^((?:`[^`]*`|\([^()]*\)|[^`(])+?)(?:(?: [—–-] |: |：)(.+))?$/;
/** The list may be what the question is about ("Delete these?"), or an aside may say how to answer. */
const MAY_NOT_BE_ONE_CHOICE = /\b(?:these|those|following|each)\b|\(/i;
const SEVERAL = /\b(?:all that apply|(?:pick|choose|select) (?:any|several|multiple|all)|or more|combin\w+)\b/i;
/** It asks for one thing. A longer question, such as "Which data do you want exported?", may want several. */
const ASKS_FOR_ONE =
  /^which(?: (?:\w+ )?\w*(?:[^\Ws]|ss|us))??(?: (?:(?:do|would|did) you (?:prefer|like|want|mean)(?: (?:me )?to use)?|(?:should|shall) (?:(?:I|we) )?\w+(?: with| first)?)(?: for [^,?]+)?)?\?/i;
/** It leaves one decision to the person. Under another question, a list may be a plan to approve, or all be wanted. */
const ASKS_TO_DECIDE =
  /^(?:how|where|when|what(?=.* do\?))\b.*\b(?:(?:should|shall) (?!you)|you (?:want|like|prefer) (?:me )?to\b)/i;
/** Such a question names nothing itself, so it is about the list before it. */
const POINTS_BACK =
  /^which(?: one| option| approach)?(?: (?:do|would) you (?:prefer|like|want)| should (?:I|we) (?:use|take|go with))?\?/i;

function optionOf({ text }: ProseLine): OfferedChoice["options"][number] {
  const plain = text.replace(/^\*\*([^*]+)[.:]\*\* /, "$1: ").replace(/(`[^`]*`)|\*\*/g, "$1");
  const [, label = plain, description] = LABEL.exec(plain) ?? [];
  return { label, description };
}

/** A longer label may be a remark that bears on the choice. */
function isName(item: ProseLine): boolean {
  const words = optionOf(item).label.replace(/`[^`]*`|\(.*\)/g, "");
  return words.trim().split(" ").length <= (item.mark?.place ? 3 : 2);
}

/** The dash of "Mon - Wed" beside "Mon - Fri", and the colon of "fix: empty carts", may be part of the label. */
function mayBeCutWrongly(items: ProseLine[]): boolean {
  const labels = new Set(items.map((item) => optionOf(item).label));
  return labels.size < items.length || items.some(({ text }) => /^[a-z]\S*: /.test(text));
}

/** Whether `items` of `lines` are one whole list: at least two, marked alike, and counted from the start or unbroken. */
function isList(items: ProseLine[], lines: ProseLine[]): boolean {
  const [first] = items;
  const [start, end] = [first, items.at(-1)].map((item) => lines.indexOf(item as ProseLine));
  const isOutside = ({ mark, indent }: ProseLine): boolean => !mark && indent <= (first?.indent ?? 0);
  if (!first?.mark?.place && lines.slice(start, end).some(isOutside)) return false;
  // Words after the list may add a choice, or take one back. Under headings, each item has words of its own.
  const isAfter = (line: ProseLine): boolean =>
    isOutside(line) && line.kind !== "other" && (line.followsGap || first?.kind !== "heading");
  if (lines.slice(end).some(isAfter)) return false;
  const fits = ({ mark, indent }: ProseLine, at: number): boolean =>
    mark !== undefined &&
    mark.kind === first?.mark?.kind &&
    indent === first.indent &&
    (mark.place ?? at + 1) === at + 1;
  return items.length > 1 && items.every(fits) && first?.mark?.kind !== "box";
}

/** Whether the items say that they are alternatives: by letters, or by one being recommended. */
function areAlternatives(items: ProseLine[]): boolean {
  const recommended = items.map(optionOf).filter(({ label }) => withoutRecommendation(label) !== label);
  return items[0]?.mark?.kind === "choice" || recommended.length === 1;
}

/** The list right under a question, if both say that it holds the options. `below` reaches to the next question. */
function listBelow(line: ProseLine, asked: string, below: ProseLine[]): ProseLine[] | undefined {
  const [first] = below;
  if (!first?.mark || (first.mark.kind === line.mark?.kind && first.indent <= line.indent)) return undefined;
  const items = below.filter(({ mark, indent }) => mark && indent <= first.indent);
  if (!isList(items, below) || MAY_NOT_BE_ONE_CHOICE.test(asked)) return undefined;
  if (areAlternatives(items)) return ASKS_FOR_ONE.test(asked) || ASKS_TO_DECIDE.test(asked) ? items : undefined;
  const isCountedOffer = first.mark.place !== undefined && /\byou (?:prefer|like|want)\b/i.test(asked);
  return ASKS_FOR_ONE.test(asked) && (isCountedOffer || items.every(isName)) ? items : undefined;
}

/** The alternatives that a closing question points back at. */
function listAbove(asked: string, above: ProseLine[]): ProseLine[] | undefined {
  const lettered = above.filter(({ mark }) => mark?.kind === "choice");
  const items = lettered.length > 0 ? lettered : above.filter(({ mark, indent }) => mark && indent === 0);
  return POINTS_BACK.test(asked) && isList(items, above) && areAlternatives(items) ? items : undefined;
}

export function choicesIn(lines: ProseLine[]): OfferedChoice[] {
  const places = lines.flatMap((line, at) => (sentencesOf(line).some(hasQuestionMark) ? [at] : []));
  const choices: OfferedChoice[] = [];
  if (lines.some(({ text }) => SEVERAL.test(text))) return [];
  for (const [index, at] of places.entries()) {
    const line = lines[at] as ProseLine;
    const sentences = sentencesOf(line);
    const asked = sentences.pop() ?? "";
    const isOneQuestion = line.kind !== "other" && /[?？؟]$/.test(asked) && !sentences.some(hasQuestionMark);
    // A numbered question may follow an item that wants an answer and has no question mark.
    if (!isOneQuestion || (line.mark?.place ?? index + 1) !== index + 1) return [];
    const isClosing = index === 0 && at === lines.length - 1 && sentences.length === 0;
    const items = isClosing
      ? listAbove(asked, lines.slice(0, at))
      : listBelow(line, asked, lines.slice(at + 1, places[index + 1]));
    if (!items || mayBeCutWrongly(items)) return [];
    choices.push({ question: line.text.replace(/^\*\*([^*]+)\*\*$/, "$1"), options: items.map(optionOf) });
  }
  return choices;
}

import { plainText } from "../inline.ts";
import { clip, oneLine } from "../text.ts";
import type { Question } from "../types.ts";

const FILLER = new Set(
  `a an the this that these those it its i we you they me us our your my which what who whom whose when where why how
   should shall would could can may might will must do does did is are was were be been have has to of for in on at by
   with from and or as want like prefer use need please many much often there any go get`.split(/\s+/),
);
const LENGTH = 20;

function opening(question: string): string {
  return oneLine(plainText(question.slice(0, 200)));
}

function tellingWords(question: string): string[] {
  const words = (opening(question).split(/[?？]/)[0] ?? "").split(" ").map((word) => word.replace(/[,.:;!]+$/, ""));
  return words.filter((word) => word !== "" && !FILLER.has(word.toLowerCase()));
}

function headerOf([first, ...others]: string[]): string | undefined {
  if (first === undefined) return undefined;
  const start = /^\p{Ll}+$/u.test(first) ? first.charAt(0).toUpperCase() + first.slice(1) : first;
  const fitting = [others.length === 2 ? others : [], others.slice(0, 1)]
    .map((words) => [start, ...words].join(" "))
    .find((header) => header !== start && header.length <= LENGTH);
  return fitting ?? clip(start, LENGTH);
}

/** A tab label from a question's first telling words. */
export function deriveHeader(question: string): string {
  return headerOf(tellingWords(question)) ?? clip(opening(question), LENGTH);
}

/** Where questions begin alike, their derived headers become the words in which they differ. */
export function withDistinctHeaders(questions: Question[]): Question[] {
  return questions.map((each) => {
    const alike = questions.filter(({ header, question }) => header === each.header && question !== each.question);
    if (alike.length === 0 || each.header !== deriveHeader(each.question)) return each;
    const others = alike.map(({ question }) => tellingWords(question));
    const own = tellingWords(each.question).filter((word) => !others.every((words) => words.includes(word)));
    return { ...each, header: headerOf(own) ?? each.header };
  });
}

import { plainText } from "../inline.ts";
import { clip, oneLine } from "../text.ts";

const FILLER = new Set(
  `a an the this that these those it its i we you they me us our your my which what who whom whose when where why how
   should shall would could can may might will must do does did is are was were be been have has to of for in on at by
   with from and or as want like prefer use need please many much often there any go get`.split(/\s+/),
);
const LENGTH = 20;

/** A tab label from a question's first telling words. */
export function deriveHeader(question: string): string {
  const start = oneLine(plainText(question.slice(0, 200)));
  const words = (start.split(/[?？]/)[0] ?? "").split(" ").map((word) => word.replace(/[,.:;!]+$/, ""));
  const [first, ...others] = words.filter((word) => word !== "" && !FILLER.has(word.toLowerCase()));
  if (first === undefined) return clip(start, LENGTH);
  let header = /^\p{Ll}+$/u.test(first) ? first.charAt(0).toUpperCase() + first.slice(1) : first;
  for (const word of others.slice(0, 1)) if (header.length + word.length < LENGTH) header += ` ${word}`;
  return clip(header, LENGTH);
}

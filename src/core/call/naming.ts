// Which option a model means by a name. Both functions give its position, or -1.

/** Characters that continue a word. Scripts written without spaces have no such boundary. */
const WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}_]/u;
const WORDS = /[\p{L}\p{N}_]+(?:[.'’/-][\p{L}\p{N}_]+)*(?:\+\+|#)?/gu;
const LONGEST_LABEL = 200;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const FILLERS = new Set("a an the it them one option approach to of in on at with and".split(" "));
const OPENING = /^(?:use|using|go|add|adopt|keep|stay|stick|switch|move|migrate|start|[b-h1-9])$/;
const NEGATION = /^(?:no|not|never|none|neither|without|avoid|skip|except|non-.*|.*n['’]t)$/;

/** Whether a label that ends at `end` ends with a word: "Go" does not in "Google", nor "v1" in "v1.2" or "C" in "C++". */
function endsWord(text: string, end: number): boolean {
  if (!WORD.test(text[end - 1] ?? "")) return true;
  const [next = "", after = ""] = text.slice(end, end + 2);
  return !WORD.test(next) && next !== "#" && next + after !== "++" && !(/[.'’-]/.test(next) && WORD.test(after));
}

/** The option whose label starts `text`: the longest, and of equals the one in the same case. */
export function leadingLabel(text: string, labels: string[]): number {
  let best = -1;
  labels.forEach((label, index) => {
    const start = text.slice(0, label.length);
    if (start.toLowerCase() !== label.toLowerCase() || !endsWord(text, label.length)) return;
    const rival = labels[best] ?? "";
    if (label.length > rival.length || (label.length === rival.length && start === label && start !== rival)) {
      best = index;
    }
  });
  return best;
}

const wordsByLabels = new WeakMap<string[], string[][]>();

function wordsOf(text: string): string[] {
  return text.slice(0, LONGEST_LABEL).toLowerCase().match(WORDS) ?? [];
}

/** "Postgres" is short for "PostgreSQL", but "Java" is not for "JavaScript", nor "10000" for "100000". */
function isShortFor(word: string, full: string): boolean {
  if (word === full) return true;
  if (!full.startsWith(word) || /\d/.test(full)) return false;
  return word.length >= 5 ? word.length * 3 >= full.length * 2 : /^(?:s|\.js)$/.test(full.slice(word.length));
}

/**
 * Whether the label starts with these words, or has others between them that deny nothing. What stands before them may
 * turn the meaning round: "Redis" names "Use Redis", and not "Replace Redis".
 */
function isCalled(words: string[], label: string[]): boolean {
  let found = 0;
  for (const each of label) {
    if (isShortFor(words[found] as string, each)) found++;
    else if (found === 0 ? !FILLERS.has(each) && !OPENING.test(each) : NEGATION.test(each)) return false;
    if (found === words.length) return true;
  }
  return false;
}

function positionIn(name: string, count: number): number {
  const [, digit, letter, ordinal = ""] = /^(?:option #?(\d\d?)|option ([a-h])|(\w+) (?:one|option))$/.exec(name) ?? [];
  const position = digit ? Number(digit) - 1 : letter ? letter.charCodeAt(0) - 97 : ORDINALS.indexOf(ordinal);
  return position < count ? position : -1;
}

/** The only option that has all the words of `name`, or else the one at the place that it gives, as "option 2" does. */
export function optionCalled(name: string, labels: string[]): number {
  const all = wordsOf(name);
  const words = all.filter((word) => !FILLERS.has(word));
  const known = wordsByLabels.get(labels) ?? labels.map(wordsOf);
  wordsByLabels.set(labels, known);
  const position = positionIn(name.toLowerCase(), labels.length);
  // In "option 2" the number is a place, unless a label says "Option 2" itself.
  const sought = position < 0 ? words : all;
  const called = sought.length === 0 ? [] : known.flatMap((label, index) => (isCalled(sought, label) ? [index] : []));
  if (called.length === 0) return position;
  return called.length === 1 ? (called[0] as number) : -1;
}

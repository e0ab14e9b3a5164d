// What one sentence asks, and the choices that it names by itself.

const REQUEST = /^(?:please )?(?:let me know|tell me|pick|choose|select)\b(?! if you (?:have|need|run|see|hit))/i;
const YES_OR_NO =
  /^(?:(?:also|and|so|finally|lastly),? )?(?:should|shall|do|does|did|is|are|was|will|would|can|could|may|have|has|want|ok|okay|ready|sound)\b/i;
const ASKS_FOR_TEXT =
  /^(?:can|could|would|will) you (?:please )?(?!like|prefer|rather|want|confirm)|\b(?:any|anything)\b/i;
const MULTIPLE =
  /all that apply|(?:pick|choose|select) (?:several|multiple|more than one)|one or more|as many|any (?:of|combination)|which ones|\bwhich (?:of (?:these|those|the following) \w+s|(?!is|was|does|has)\w+[^s\W]s) (?:should|do|would|are|shall)\b/i;
const BEFORE_CHOICES = /^.*\b(?:use|prefer|want|like|be|with|in|on|to|as|for|target|support|pick|choose) /i;

export function sentencesOf(text: string): string[] {
  const masked = text.replace(/`[^`\n]*`|\b(?:e\.g|i\.e|vs|etc)\./g, (kept) => "x".repeat(kept.length));
  const ends = [...masked.matchAll(/(?<=[.?!](?:\*\*)?)\s+|\n|(?<=[。？！])/g)].map((match) => match.index);
  return [0, ...ends]
    .map((start, index) =>
      text
        .slice(start, ends[index])
        .trim()
        .replace(/^\*\*(?!.*\*\*)|^\*\*(.*)\*\*$/s, "$1"),
    )
    .filter(Boolean);
}

export function isQuestion(sentence: string): boolean {
  return /[?？]\)?$/.test(sentence);
}

/** "Let me know which you prefer." asks without a question mark. */
export function isRequest(sentence: string): boolean {
  return REQUEST.test(sentence);
}

/** Whether it points at choices that stand elsewhere. */
export function pointsAtChoices(sentence: string): boolean {
  return /\b(?:which|prefer(?:ence)?|pick|choose|select|how (?:would|do|should|shall) (?:you|we|I)|what would you like|any of (?:these|those)|cuál|qual|(?:le|la)?quel(?:le)?|welche[nrs]?)\b|哪|どれ|どちら|어느|како[йе]/i.test(
    sentence,
  );
}

export function wantsSeveral(text: string): boolean {
  return MULTIPLE.test(text);
}

/** Whether a list under it is what the yes or no is about, as in "Shall I delete these?". */
export function isAboutList(sentence: string): boolean {
  return (
    isQuestion(sentence) &&
    YES_OR_NO.test(sentence) &&
    /\b(?:proceed|go ahead|(?<!of )(?:these|this|the following))\b/i.test(sentence) &&
    !/ or /.test(sentence) &&
    !pointsAtChoices(sentence)
  );
}

/** Choices in the sentence itself: "(a) … or (b) …", "A, B or C?", or a plain yes or no. */
export function inlineChoices(sentence: string): string[] {
  const body = sentence.replace(/[?？]$/, "").replace(/^\*\*[^*]+\*\*[\s:—–-]*/, "");
  const lettered = body.split(/\(?\b[a-e1-5]\) /).slice(1);
  if (lettered.length > 1) return lettered.map((choice) => choice.trim().replace(/[,;]?(?: or)?$/, ""));
  const [, one, other] =
    /^(?:should I|shall I|(?:do you want|would you like) me to) ([^,]+), or (?:(?:should|shall) I )?([^,]+)$/i.exec(
      body,
    ) ?? [];
  if (one && other) return [one, other];
  if (!/ or (?!not$)/.test(body)) return YES_OR_NO.test(body) && !ASKS_FOR_TEXT.test(body) ? ["Yes", "No"] : [];
  const [first = "", ...others] = (body.split(/: | [—–] /).at(-1) ?? "").split(/,? or |, /);
  const choices = [/: | [—–] /.test(body) ? first : first.replace(BEFORE_CHOICES, ""), ...others];
  const areShort = choices.every((choice) => choice.split(" ").length <= 3 && !YES_OR_NO.test(choice));
  return areShort && choices.length > 1 && !/[()]/.test(body) ? choices : [];
}

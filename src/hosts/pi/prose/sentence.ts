// What kind of thing one sentence says. The words are English, but for a few that point at a list.

const KEPT_WHOLE = /`[^`\n]{0,500}`|\b(?:e\.g|i\.e|vs|etc)\.|\([^()]{0,200}\)|"[^"]{0,200}"|“[^”]{0,200}”/g;
/** Advice that an arrow leads to is a sentence of its own, also without a stop before it. */
const BETWEEN_SENTENCES =
  /(?<=[.?!؟](?:\*\*?|_)?)\s+|(?<=[。？！](?:\*\*)?)(?!\*)| (?=(?:→|➡\ufe0f?) \(?[a-hA-H]\)?\.?$)/g;
const QUESTION = /[?？؟]!?[*_]{0,2}\)?(?: ?[*_]?\([^()]*\)[*_]?)?(?:[\p{Extended_Pictographic} ]|\ufe0f)*$/u;
const REQUEST =
  /^(?:(?:please |just )?(?:let me know|tell me|pick|choose|confirm)|please (?:select|paste|share|provide|send|specify|clarify|describe)|I(?:['’]ll)? need (?:to know|you to (?:confirm|choose|pick|decide|tell)))\b/i;
const OFFER =
  /^if you(?:['’]d| would)? (?:like|want|prefer),? I (?:can|could)\b|^I (?:can|could) .* if you(?:['’]d)? (?:like|want)\.$/i;
const COURTESY =
  /\b(?:any (?:other |more |further )?(?:questions|issues|problems|changes)|anything else|if you (?:have|need|run|see|hit))\b/i;
const INTRODUCES =
  /\b(?:would you (?:like|rather|prefer)|do you (?:want|prefer)|want me to|(?:should|shall) (?:I|we)|(?:pick|choose) (?:one|any))\b.*:$/i;
const CONNECTIVE = /^(?:also|and|so|finally|lastly|separately|then|if so|if not|one more thing)[,:]? /i;
const YES_OR_NO =
  /^(?:should|shall|do|does|did|is|are|was|were|will|would|can|could|may|have|has|want|ok|okay|ready|sounds?|looks? (?:good|right|ok)|makes? sense|proceed|continue|go ahead|let me know if)\b/i;
const ASKS_FOR_TEXT =
  /^(?:can|could|would|will) you (?:please )?(?!like|prefer|rather|want|confirm)|\b(?:any|anything)\b|\b(?:what|which|where|who|how)\b(?<!you['’]d like.*)/i;
const OPEN = /^(?:wh(?:at|ich|o|om|ose|en|ere|y)|how)\b/i;
const MULTIPLE =
  /all that apply|(?:pick|choose|select) (?:several|multiple|any\b|more than one)|multi-?select|one or more|as many|any (?:of|combination)|which ones|\bwhich (?:of (?:these|those|the following) (?:\w+ )?\w+s|(?!is|was|does|has)\w+[^s\W]s) (?:should|do|would|are|shall)\b/i;
const POINTER =
  /\b(?:which|prefer(?:ence|red)?|pick|choose|select|how (?:would|do|should|shall) (?:you|we|I)|what (?:would you like|do you want|should (?:I|we) do)|any of (?:these|those|them)|your call|cuál|qual|(?:le|la)?quel(?:le)?|welche[nrs]?)\b|哪|どれ|どちら|어느|како[йе]/i;
const ANY_CHOICE =
  /^(?:of|one|option|approach|way|direction|path|route|number|fix|plan|would|do|doe|should|shall|you|to|i|sound|work|fit)$/i;
const ADVICE =
  /^(?:➡\ufe0f?|👉|→(?= \(?[a-h](?:[).,]|$))|(?:\p{Extended_Pictographic}\ufe0f? )?(?:my )?(?:recommend(?:ed|ation)|suggest(?:ed|ion)|default|pick|vote)(?: answer| option)?(?::| is| would be))|\bI(?:['’]d| would|['’]m)? (?:strongly |personally |probably )?(?:recommend|suggest|lean(?:ing)?(?: towards?)?|go (?:with|for)|pick|choose|start with|default to)\b/iu;

export function unbold(text: string): string {
  return text.replaceAll("**", "");
}

/** Nothing in code, brackets or quotation marks ends a sentence, and brackets after a question belong to it. */
export function sentencesOf(text: string): string[] {
  const masked = text.replace(KEPT_WHOLE, (kept) => (kept[0] === "(" ? "(" : "x").padEnd(kept.length, "x"));
  const ends = [...masked.matchAll(BETWEEN_SENTENCES)]
    .filter(
      (match) =>
        !/^[*_]?\(/.test(masked.slice(match.index + match[0].length).slice(0, 2)) ||
        !/[?*]/.test(masked[match.index - 1] ?? ""),
    )
    .map((match) => match.index);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]).trim()).filter(Boolean);
}

export function isQuestion(sentence: string): boolean {
  return /[?？؟]/.test(sentence) && QUESTION.test(sentence.slice(-300));
}

/** The sentence without its emphasis, its title, and what only connects it to the one before. */
export function core(sentence: string): string {
  const untitled = sentence.replace(/^\*\*[^*?]{1,80}(?::\*\*|\*\* ?[:—–-]) */, "");
  return unbold(untitled)
    .replace(/^(?:[\p{Extended_Pictographic}( ]|\ufe0f)+/u, "")
    .replace(CONNECTIVE, "")
    .replace(
      /^(?!wh|how)(?:[^,:?—]{1,80}(?:: | [—–] )|(?:before|if|once|for|since|given|while|when) [^,?]{1,80}, )(?=(?:should|shall|do|does|is|are|would|can|could|want|wh\w+|how) )/i,
      "",
    );
}

function isRequest(sentence: string): boolean {
  const text = unbold(sentence);
  return (REQUEST.test(core(sentence)) && !COURTESY.test(sentence)) || OFFER.test(text) || INTRODUCES.test(text);
}

/** The sentences of a text that want an answer. Beside a question, a request counts only if it asks for something more. */
export function asksIn(text: string): string[] {
  const sentences = sentencesOf(text);
  const hasQuestion = sentences.some(isQuestion);
  return sentences.filter((each) => isQuestion(each) || (isRequest(each) && !(hasQuestion && isReminder(each))));
}

/** Whether it has a question mark outside code and addresses. */
export function hasQuestionMark(text: string): boolean {
  return /[？؟]|\?(?![\w.=?])/.test(text.replace(/`[^`]{0,500}`/g, ""));
}

/** Whether it asks indirectly: "I am not sure whether the flag is needed." */
export function wonders(sentence: string): boolean {
  return /(?:(?:\bnot|n['’]t) (?:sure|certain|clear|tell)|\b(?:unsure|unclear|wonder(?:ing)?))\b[^.]{0,20}\b(?:whether|if|which)\b/i.test(
    sentence,
  );
}

/** "Why did it fail?", before more of the same paragraph. */
export function mayBeRhetorical(sentence: string): boolean {
  return (
    /^(?:why|what|the \w+\?)/i.test(core(sentence)) &&
    /^(?:so,? )?(?:why|the )|^so,? what/i.test(unbold(sentence)) &&
    !/\byour?\b/i.test(sentence)
  );
}

/** Whether an "or" in it asks for a choice. In "able to edit or delete" it does not. */
export function hasAlternatives(sentence: string): boolean {
  return / or (?!not\b)/.test(sentence) && !/\b(?:able|allowed) to [^,]* or /.test(sentence);
}

export function isYesOrNo(sentence: string): boolean {
  const text = core(sentence);
  if (/\(y(?:es)?\/no?\)/i.test(text) || OFFER.test(unbold(sentence))) return true;
  if (/\b(?:ok|okay|right|correct)\?$/i.test(text) && !OPEN.test(text) && !text.includes(" or ")) return true;
  return YES_OR_NO.test(text) && !ASKS_FOR_TEXT.test(text) && !hasAlternatives(text);
}

/** Whether it begins with what, which, how or the like. */
export function isOpen(sentence: string): boolean {
  return OPEN.test(core(sentence));
}

/** Whether it could be a question of its own, unlike "Postgres or MySQL?" and "Or should I wait?". */
export function startsAnew(sentence: string): boolean {
  return CONNECTIVE.test(unbold(sentence)) || isOpen(sentence);
}

export function isAlternative(sentence: string): boolean {
  return /^(?:or|alternatively|otherwise)\b/i.test(unbold(sentence));
}

/** Whether it points at choices that stand elsewhere. */
export function pointsAtChoices(sentence: string): boolean {
  return POINTER.test(sentence);
}

export function offersChoices(lead: string): boolean {
  return /\b(?:options|choices|ways|candidates|alternatives|could|can)\b/i.test(lead);
}

/** What a "which" asks for, unless that is just any choice: "port" in "Which port?". */
function subjectOf(question: string): string | undefined {
  const [, subject] = /\bwhich (\w+?)s?\b/i.exec(question) ?? [];
  return subject && !ANY_CHOICE.test(subject) ? subject : undefined;
}

/** Whether the list after `lead` may hold what the question is about. For "Which port?", the lead must offer ports or choices. */
export function mayOffer(lead: string, question: string): boolean {
  const subject = subjectOf(question);
  return !subject || lead.toLowerCase().includes(subject.toLowerCase()) || offersChoices(lead);
}

/** Whether it only asks for the answers to what was asked before: "Which do you prefer?", "Let me know." */
export function isReminder(sentence: string): boolean {
  const text = core(sentence);
  if (!isQuestion(text))
    return (
      !OFFER.test(unbold(sentence)) &&
      !text.endsWith(":") &&
      !subjectOf(text) &&
      !/\b(?:paste|share|provide|send|confirm (?:that|I|we|it)|(?:tell me|know) (?:the|how (?:many|much|long))|whether|whe(?:re|n)|what the|who|if you(?:['’]d| would)? (?:like|want) me)\b/i.test(
        text,
      )
    );
  return /^(?:which(?: one| option| approach| of these)? (?:do|would) you (?:prefer|like|want)|what do you think|thoughts)\?$/i.test(
    text,
  );
}

/** Whether it only leads to the questions below it: "Could you check a few things?" */
export function isIntroduction(sentence: string): boolean {
  return !isQuestion(sentence) || /^(?:can|could|would) you .*\b(?:few|couple|following|these)\b/i.test(core(sentence));
}

/** Whether it says that questions follow. */
export function announcesQuestions(text: string): boolean {
  return (
    /\b(?:questions?|clarif(?:y|ying|ications?)|need (?:to know|your|the following|.{0,30}from you)|I(?:['’]ll)? need(?=:$)|your input|decisions? (?:needed|for you)|please (?:confirm|provide|tell me))\b/i.test(
      text,
    ) && !/\b(?:answers?|answered|your questions?)\b/i.test(text)
  );
}

export function wantsSeveral(text: string): boolean {
  return MULTIPLE.test(unbold(text));
}

export function isAdvice(text: string): boolean {
  return ADVICE.test(unbold(text));
}

/** What a text recommends, up to its end, and whether it says so under a label such as "Recommended:". */
export function adviceIn(text: string): { advice: string; isLabelled: boolean } | undefined {
  const bracketed = /[?？] ?[*_]?\((?:default|suggested|recommended):? ([^()]{1,200})\)/i.exec(unbold(text))?.[1];
  if (bracketed) return { advice: bracketed, isLabelled: true };
  const plain = sentencesOf(unbold(text));
  for (const [at, sentence] of plain.entries()) {
    const match = ADVICE.exec(sentence);
    const rest = match && [sentence.slice(match.index + match[0].length), ...plain.slice(at + 1)];
    const advice = rest
      ?.filter((each) => !isQuestion(each))
      .join(" ")
      .trim();
    if (match && advice) return { advice, isLabelled: !/^I/.test(match[0]) };
  }
  return undefined;
}

// Finds the questions in an assistant message, without a model. In each run of lines and lists it finds what asks,
// then gives each question its choices, and then the advice. A list of questions is read item by item, in the same way.
import { MAX_QUESTIONS } from "../../../core/limits.ts";
import { clean } from "../../../core/text.ts";
import { alternativeIn, type Choice, choiceOf, choicesIn, guessFrom, placeIn } from "./choices.ts";
import { type Line, placeOf, proseLines } from "./lines.ts";
import { flatten, type Item, isList, type List, type Node, outline } from "./outline.ts";
import * as says from "./sentence.ts";

/** A question as the call reader takes it. */
interface Found {
  question: string;
  header?: string;
  description?: string;
  options: Choice[];
  multiple: boolean;
  guess?: string;
}

export interface Reading {
  questions: Found[];
  /** What seems to ask and is not among the questions. */
  leftOut: string[];
  /** False if something was left out, nothing was found, or choices seem to have been missed. */
  isSure: boolean;
}

/** A question while it is being read. `at` is the place of its line among the nodes. */
interface Ask extends Found {
  at: number;
  list?: List;
}

/** Only so much of a message's end is read: lines of prose, and their characters. */
const MOST_LINES = 2000;
const LONGEST = 50_000;
/** So many lines may stand between a question and its choices. */
const REACH = 3;
const TITLE = /^\*\*([^*?]{1,60}?)[:.]?\*\*(?:$|[\s:—–-])|^([^:?*`.]{1,40}):(?: |$)/;
const KEYED_PICK = /(?<=^|[,;] |and |\d[a-h] )Q?(\d\d?)(?:: |[-=])?([a-h])(?=[.,;]|$| (?:and |Q?\d))/gi;

function asksOf(nodes: Node[]): string[] {
  return flatten(nodes).flatMap(({ text }) => says.asksIn(text).filter(says.isQuestion));
}

function hasLetteredChoices({ inside }: Item): boolean {
  return inside.some((node) => isList(node) && node.kind === "choice");
}

/** Whether the items are one question's alternatives, though each is worded as a question. */
function isAlternatives({ kind, items }: List, before: Node | undefined): boolean {
  const lead = before && !isList(before) ? says.unbold(before.text) : "";
  if (/\b(?:me to|(?:should|shall) (?:I|we)|you (?:prefer|like|rather|want)(?: to| I)?):$/i.test(lead)) return true;
  return says.isAlternative(items.at(-1)?.line.text ?? "") || (kind === "choice" && says.isQuestion(lead));
}

function isQuestionnaire(list: List, before: Node | undefined): boolean {
  if (list.kind === "question") return true;
  if (isAlternatives(list, before)) return false;
  const asking = list.items.filter(
    (item) => hasLetteredChoices(item) || asksOf([item.line, ...item.inside]).length > 0,
  );
  const lead =
    before && !isList(before) && (before.heading || /:\W*$|^\*\*[^*]+\*\*$/.test(before.text)) ? before.text : "";
  const isAnnounced = list.kind !== "choice" && says.announcesQuestions(says.sentencesOf(lead).at(-1) ?? "");
  return asking.length * 2 > list.items.length || isAnnounced;
}

function askFor(question: string, at: number): Ask {
  // Bold that began or ended in another sentence would show as stars.
  const text =
    question.split("**").length % 2 === 0 || /^\*\*[^*]*\*\*$/.test(question) ? says.unbold(question) : question;
  return { question: text, options: choicesIn(question), multiple: false, at };
}

/** Makes `sentence` part of the question before it, if it only gives that one's choices. */
function joins(last: Ask, sentence: string): boolean {
  const own = choicesIn(sentence);
  const isNamed = (choices: Choice[]): boolean => choices.length > 0 && choices[0]?.label !== "Yes";
  if (says.isAlternative(sentence)) {
    const before = isNamed(last.options)
      ? last.options
      : says.isOpen(last.question)
        ? []
        : [alternativeIn(last.question.split(/(?<=\?) /).at(-1) ?? "")];
    last.options = before.length > 0 ? [...before, alternativeIn(sentence)] : [];
  } else if (last.options.length === 0 && isNamed(own) && !says.startsAnew(sentence)) last.options = own;
  else return false;
  last.question += ` ${sentence}`;
  return true;
}

class Reader {
  readonly leftOut: string[] = [];
  hasDoubt = false;
  /** The question under each number, if it is the only one. */
  readonly #numbered = new Map<number, Found | undefined>();

  /** The questions of a run of nodes. With `isTopic`, its first line names one, whether or not anything in it asks. */
  read(nodes: Node[], isTopic = false): Found[] {
    const nested = new Map<number, Found[]>();
    const asks: Ask[] = [];
    const free = new Set<List>();
    nodes.forEach((node, at) => {
      if (!isList(node)) this.#readLine(nodes, at, asks);
      else if (isQuestionnaire(node, nodes[at - 1]))
        nested.set(
          at,
          node.items.flatMap((item) => this.#readTopic(item)),
        );
      else free.add(node);
    });
    const [first] = nodes;
    const isUnasked =
      nested.size === 0 && asks.every(({ question }) => !says.isQuestion(question) && says.isReminder(question));
    if (isTopic && isUnasked && first && !isList(first) && asks[0]?.at !== 0) asks.unshift(askFor(first.text, 0));
    const kept = this.#giveLists(nodes, asks, free, [...nested.keys()]);
    nodes.forEach((node, at) => {
      if (!isList(node) || !free.has(node)) return;
      // No question took this list, so whatever asks in it stands for itself.
      const asking = node.items.filter(({ line, inside }) => asksOf([line, ...inside]).length > 0);
      nested.set(
        at,
        asking.flatMap((item) => this.#readTopic(item)),
      );
      // Where half of a list asks, the rest may want answers too.
      if (asking.length * 2 >= node.items.length)
        this.leftOut.push(...node.items.filter((item) => !asking.includes(item)).map(({ line }) => line.text));
      const lead = nodes[at - 1];
      const isOffer = lead !== undefined && !isList(lead) && says.offersChoices(lead.text);
      this.hasDoubt ||= node.kind === "choice" || (isOffer && kept.some(({ options }) => options.length === 0));
    });
    this.#giveAdvice(nodes, kept);
    const own = Map.groupBy(kept, ({ at }) => at);
    return nodes.flatMap((_, at) => nested.get(at) ?? (own.get(at) ?? []).map((ask) => this.#finish(ask)));
  }

  #readLine(nodes: Node[], at: number, asks: Ask[]): void {
    const { text, heading, isQuoted, marker } = nodes[at] as Line;
    const [before, after] = [nodes[at - 1], nodes[at + 1]];
    const isCitation =
      isQuoted && !isList(before) && /\b(?:ask(?:s|ed)|says?|said|wrote|reads|prints?)\W*$/i.test(before?.text ?? "");
    const isTitle = heading !== undefined && !marker && !isList(after) && !/\b(?:you|I|we|should)\b/i.test(text);
    const last = says.sentencesOf(text).at(-1);
    for (const sentence of says.asksIn(text)) {
      const previous = asks.at(-1);
      const isNear = previous?.at === at || (previous?.at === at - 1 && says.isAlternative(sentence));
      if (isCitation || isTitle || (sentence !== last && says.mayBeRhetorical(sentence))) this.leftOut.push(sentence);
      else if (!(isNear && joins(previous, sentence))) asks.push(askFor(sentence, at));
    }
  }

  /** An item of a questionnaire. Its title goes before each of its questions, so that an answer says what it is about. */
  #readTopic({ line, inside }: Item): Found[] {
    const [, bold, plain] = TITLE.exec(line.text) ?? [];
    const isBare = says.asksIn(line.text).length === 0 && line.text.length <= 40;
    const header = bold ?? plain ?? (isBare ? says.unbold(line.text) : undefined);
    const questions = this.read([line, ...inside], line.text !== "").map((found) => {
      if (!header || found.header) return found;
      const isTitled = says.unbold(found.question).startsWith(header);
      return { ...found, header, question: isTitled ? found.question : `${header}: ${found.question}` };
    });
    const place = line.marker?.place;
    if (place)
      this.#numbered.set(place, questions.length === 1 && !this.#numbered.has(place) ? questions[0] : undefined);
    return questions;
  }

  /** Advice for several questions at once: "I would go with 1b, 2a". */
  giveKeyedAdvice({ text }: Line): void {
    for (const [, number, letter = ""] of says.adviceIn(text)?.advice.matchAll(KEYED_PICK) ?? []) {
      const found = this.#numbered.get(Number(number));
      if (found) found.guess ??= found.options[placeOf(letter) - 1]?.label;
    }
  }

  /** Gives lists to questions, first those below one. Returns the questions, less those that only call for answers. */
  #giveLists(nodes: Node[], asks: Ask[], free: Set<List>, questionnaires: number[]): Ask[] {
    const near = (from: number, step: 1 | -1, bound: number): List | undefined => {
      for (let at = from + step; at !== bound && Math.abs(at - from) <= REACH + 1; at += step) {
        const node = nodes[at];
        if (isList(node)) return free.has(node) ? node : undefined;
      }
      return undefined;
    };
    const kept: Ask[] = [];
    asks.forEach((ask, index) => {
      const next = asks[index + 1]?.at ?? nodes.length;
      const below = next === ask.at ? undefined : near(ask.at, 1, next);
      const between = below ? (nodes.slice(ask.at + 1, nodes.indexOf(below, ask.at)) as Line[]) : [];
      const leadsOn = between.every(
        ({ text }) => says.isAdvice(text) || /\b(?:options?|choices|ways|could|can)\b/i.test(text),
      );
      const above = near(ask.at, -1, -1);
      const namesPlaces = ask.options.some(({ label }) => placeIn(label)?.rest === "" && !/^\d+$/.test(label));
      const lead = above && nodes[nodes.indexOf(above) - 1];
      const isMeant =
        above?.kind === "choice" ||
        (says.pointsAtChoices(ask.question) &&
          (above?.kind === "row" || says.mayOffer(isList(lead) ? "" : (lead?.text ?? ""), ask.question)));
      const pointsUp = namesPlaces || (ask.options.length === 0 && isMeant);
      const list = below && (leadsOn || below.kind === "choice") ? below : pointsUp ? above : undefined;
      if (list) {
        free.delete(list);
        this.#giveList(ask, list, nodes[ask.at] as Line, nodes[nodes.indexOf(list) - 1]);
      }
      const followsOthers = kept.length > 0 || questionnaires.length > 0;
      const isIntroduction = questionnaires.includes(ask.at + 1) && says.isIntroduction(ask.question);
      if (list || !(isIntroduction || (followsOthers && says.isReminder(ask.question)))) kept.push(ask);
      else if (kept.at(-1)?.list && says.wantsSeveral(ask.question)) (kept.at(-1) as Ask).multiple = true;
    });
    return kept;
  }

  #giveList(ask: Ask, list: List, line: Line, before: Node | undefined): void {
    const { kind, items } = list;
    const choices = items.map(choiceOf);
    const hasAnswers = choices.some(({ label }) => /^(?:yes|no)\b/i.test(label));
    const isSubject = kind !== "number" || /\b(?:proceed|go ahead|these|this|the following)\b/i.test(ask.question);
    if (
      says.isQuestion(ask.question) &&
      says.isYesOrNo(ask.question) &&
      kind !== "choice" &&
      isSubject &&
      !hasAnswers &&
      !says.pointsAtChoices(ask.question)
    ) {
      // In "Shall I delete these?" the list is what the yes or no is about.
      ask.description = flatten([list])
        .map(({ text }) => `- ${text}`)
        .join("\n");
      return;
    }
    const areQuestions = says.isAlternative(items.at(-1)?.line.text ?? "");
    ask.options = areQuestions ? choices.map((choice) => ({ ...choice, ...alternativeIn(choice.label) })) : choices;
    ask.multiple = says.wantsSeveral(line.text);
    ask.list = list;
    // A question inside a choice is shown with it, and may have wanted an answer of its own.
    this.hasDoubt ||= !isAlternatives(list, before) && asksOf([list]).length > 0;
  }

  /** Advice is for the last question before it, or else for another on its line, or the next. */
  #giveAdvice(nodes: Node[], asks: Ask[]): void {
    nodes.forEach((node, at) => {
      const { advice, isLabelled } = (!isList(node) && says.adviceIn(node.text)) || {};
      if (!advice) return;
      const [before, after] = [asks.findLast((ask) => ask.at <= at), asks.find((ask) => ask.at > at)];
      for (const ask of [before, ...asks.filter((each) => each.at === at), after]) {
        if (!ask || ask.guess) continue;
        const isText = isLabelled && ask === before && ask.options.length === 0;
        ask.guess = isText
          ? advice.replace(/\.$|^`([^`]*)`\.?$/, "$1")
          : guessFrom(advice, ask.options, ask.list !== undefined);
        if (ask.guess) return;
      }
    });
  }

  #finish({ at: _at, list: _list, ...found }: Ask): Found {
    this.hasDoubt ||=
      found.options.length === 0 && / or |\b(?:which (?:one|of|option|would|do)|prefer)\b/i.test(found.question);
    return found;
  }
}

/** A question mark in the middle of a sentence, in brackets or in a quotation made no question, nor did a doubt. */
function strayQuestions({ text }: Line): string[] {
  return says
    .sentencesOf(text)
    .filter((sentence) => (says.hasQuestionMark(sentence) || says.wonders(sentence)) && !says.isQuestion(sentence));
}

export function parseProse(message: string): Reading {
  const all = proseLines(clean(message), MOST_LINES);
  let length = 0;
  const unread =
    all.findLastIndex(({ text }, at) => {
      length += text.length;
      return length > LONGEST || at < all.length - MOST_LINES;
    }) + 1;
  const lines = all.slice(unread);
  const reader = new Reader();
  const found = reader.read(outline(lines));
  for (const line of lines) reader.giveKeyedAdvice(line);
  const questions = found.slice(0, MAX_QUESTIONS);
  const leftOut = [
    ...all
      .slice(0, unread)
      .map(({ text }) => text)
      .filter(says.hasQuestionMark),
    ...reader.leftOut,
    ...lines.flatMap(strayQuestions),
    ...found.slice(MAX_QUESTIONS).map(({ question }) => question),
  ];
  return { questions, leftOut, isSure: questions.length > 0 && leftOut.length === 0 && !reader.hasDoubt };
}

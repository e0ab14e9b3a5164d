// Sending stops once: answers that are valid, but may not be what the person means. `Answering` shows each caution in
// place of sending, and sends when the same caution comes up again.
import { dayOf, earlierChoice, repeatsEarlier } from "./earlier.ts";
import { entryText, type Receipt } from "./receipt.ts";
import { plural } from "./text.ts";
import type { Form } from "./types.ts";

export interface Sending {
  form: Form;
  /** The draft's receipt before the action that sends. */
  before: Receipt;
  /** What that action would send. */
  sent: Receipt;
}

/** A rule gives a sentence for each thing that the person should see first. Another sentence stops sending anew. */
type Rule = (sending: Sending) => string[];

/** The positions of the questions that would be answered with a guess that the person had not chosen. */
function unaskedGuesses({ before, sent }: Sending): number[] {
  return before.entries.flatMap(({ kind, picks, text }, q) => {
    const entry = sent.entries[q];
    return kind === "guess" && entry?.text === text && entry.picks.join() === picks.join() ? [q] : [];
  });
}

function guessOverComments(sending: Sending): string[] {
  const { form, before, sent } = sending;
  const [q = -1] = unaskedGuesses(sending);
  const [question, entry] = [form.questions[q], before.entries[q]];
  if (!question || !entry || sent.comments.length === 0) return [];
  return [
    `You have ${plural(sent.comments.length, "comment")}, and this would send ${entryText(question, entry, 40)}.`,
  ];
}

/** Enter alone takes the guess, or else the first option. In a questionnaire it has picked that by the time of sending. */
function defaultOverEarlier({ form, before, sent }: Sending): string[] {
  return form.questions.flatMap((question, q) => {
    const { earlier, guess = { picks: [0] } } = question;
    const entry = sent.entries[q];
    if (!earlier || !entry || repeatsEarlier(question, entry)) return [];
    const isDefault = entry.picks.join() === guess.picks.join() && entry.text === (guess.text ?? "");
    if (!isDefault || (form.questions.length === 1 && before.entries[q]?.kind === "given")) return [];
    const choice = entryText(question, entry, 40);
    return [`This would send ${choice}, but on ${dayOf(earlier.at)} you chose ${earlierChoice(earlier)}.`];
  });
}

const RULES: Rule[] = [defaultOverEarlier, guessOverComments];

export function cautionsFor(sending: Sending): string[] {
  return RULES.flatMap((rule) => rule(sending));
}

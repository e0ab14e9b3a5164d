// The data that every layer shares. All of it is plain JSON.

export interface Option {
  label: string;
  description?: string;
  preview?: string;
}

/** The model's own answer: options by position, or else a suggested text. */
export interface Guess {
  picks: number[];
  text?: string;
  reason?: string;
}

export interface Question {
  question: string;
  header: string;
  /** Markdown that goes wherever the question goes. */
  detail?: string;
  /** Empty in a free-text question. */
  options: Option[];
  multiple: boolean;
  required: boolean;
  /** Whether an own answer is allowed. Always true in a free-text question. */
  freeform: boolean;
  /** Show the note field before it is asked for. */
  noteOpen?: boolean;
  placeholder?: string;
  guess?: Guess;
}

/** What is put before the person. */
export interface Form {
  title?: string;
  questions: Question[];
  context?: string;
  html?: string;
  followCursor?: boolean;
}

/** Who opened a request, which decides where its outcome goes. */
export type Origin =
  | { kind: "tool" }
  | { kind: "prose" }
  | { kind: "sample" }
  | { kind: "revision"; of: string; question: number; was: Answer };

/** A form that was asked. It never changes. */
export interface Request extends Form {
  id: string;
  askedAt: string;
  origin: Origin;
}

/** Rows that follow a question's options. An option's row is its position. */
export const OWN_ROW = -1;
export const SKIP_ROW = -2;

export interface AnswerDraft {
  /** Null until the person touches the options, so that a guess is never taken for a choice. */
  picks: number[] | null;
  text: string;
  note: string;
  /** Paths of attached pictures. */
  images: string[];
  state: "open" | "confirmed" | "skipped";
  /** The focused row; null until the person moves it. */
  row: number | null;
}

export interface Draft {
  answers: AnswerDraft[];
  note: string;
  askBack: string;
  /** The focused question. One past the last is the review. */
  tab: number;
}

export const ENDINGS = ["answered", "skipped", "cancelled", "clarify", "assumed", "withdrawn", "handed"] as const;

export interface Outcome {
  /** `handed`: the person gave the questions to a model along with a prompt, so no result follows. */
  status: (typeof ENDINGS)[number];
  /** The surface that settled the request. */
  via: string;
  /** Answers that came whole from elsewhere. The local draft stays beside them, unsent. */
  replacement?: Draft;
}

/** One question's part of a result. */
export interface Answer {
  question: string;
  selected?: string[];
  text?: string;
  images?: string[];
  assumed?: string[] | string;
  prefilled?: true;
  skipped?: true;
  unanswered?: true;
  note?: string;
}

/** What the model is told. */
export interface Result {
  status: Exclude<Outcome["status"], "handed"> | "pending";
  id?: string;
  answers?: Answer[];
  partial?: Answer[];
  /** In a correction: what `answers` replaces. */
  was?: Answer[];
  /** Questions that could be shown nowhere, as text. */
  questions?: string[];
  note?: string;
  /** Pictures that could not be attached, each with its cause. */
  imageErrors?: string[];
  next?: string;
}

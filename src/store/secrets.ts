// A store knows a secret only by its file's path. It sends no path whose file is gone, and leaves no unsent file behind.
import { entryOf } from "../core/receipt.ts";
import { answersOf } from "../core/result.ts";
import type { AnswerDraft, Draft, Form } from "../core/types.ts";
import type { RequestState } from "./requests.ts";

export interface SecretFiles {
  /** Whether the file is one of ours, is still there, and has not expired. */
  isKept(path: string): boolean;
  discard(path: string): void;
}

function pathsIn(draft: Draft | undefined): string[] {
  const entries = [...(draft?.answers ?? []), ...(draft?.unmerged ?? [])];
  return entries.flatMap((entry) => ("secret" in entry && entry.secret) || []);
}

/** The files that an outcome named to the asker, or that an open request may still send. */
function neededBy({ request, draft, outcome }: RequestState): string[] {
  return outcome ? answersOf(request, draft, outcome).flatMap((answer) => answer?.secret ?? []) : pathsIn(draft);
}

export class Secrets {
  readonly #files: SecretFiles;
  /** By request: every file that its draft has named, also those that a later value replaced. */
  readonly #entered = new Map<string, Set<string>>();

  readonly #spared = new Set<string>();

  constructor(files: SecretFiles) {
    this.#files = files;
  }

  /** The first question for which the draft would send a file that is gone, or -1. */
  findGone({ questions }: Form, { answers }: Draft): number {
    return questions.findIndex((question, q) => {
      const { secret } = entryOf(question, answers[q] as AnswerDraft);
      return secret !== "" && !this.#files.isKept(secret);
    });
  }

  remember({ request: { id }, draft, outcome }: RequestState): void {
    for (const path of [...pathsIn(draft), ...pathsIn(outcome?.replacement)])
      this.#entered.set(id, new Set(this.#entered.get(id)).add(path));
  }

  /** The files that this request needs stay, whatever becomes of it. */
  spare(item: RequestState): void {
    for (const path of neededBy(item)) this.#spared.add(path);
  }

  /** Deletes the files that were entered for a request that has ended, but for those that one of `all` needs. */
  discardUnsent(ended: RequestState, all: () => RequestState[]): void {
    this.remember(ended);
    const entered = this.#entered.get(ended.request.id);
    if (!entered) return;
    this.#entered.delete(ended.request.id);
    const needed = new Set([...this.#spared, ...all().flatMap(neededBy)]);
    for (const path of entered) if (!needed.has(path)) this.#files.discard(path);
  }
}

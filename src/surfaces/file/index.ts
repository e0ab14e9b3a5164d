// The file surface: .pi/pending-questions.json.
import { join } from "node:path";
import { emptyDraft, isTouched } from "../../core/draft.ts";
import { brief, errorText } from "../../core/text.ts";
import type { Request } from "../../core/types.ts";
import { readJsonFile, updateJsonFile } from "../../disk/json-file.ts";
import type { Item, Requests } from "../../session/requests.ts";
import { BadAnswer, readAnswers } from "./answers.ts";
import { type Filed, fileRequest, readFiled, VERSION } from "./format.ts";

export const PENDING_FILE = ".pi/pending-questions.json";

export interface FileHost {
  store: Requests;
  cwd: string;
  session: string;
  warn(message: string): void;
}

interface Problem {
  message: string;
  /** The answers that are there are fine, but some are still null. */
  isIncomplete: boolean;
}

export class FileSurface {
  readonly path: string;
  readonly #host: FileHost;
  /** The file is read before every prompt, and an unchanged fault is worth one message. */
  #lastWarnings = new Set<string>();

  constructor(host: FileHost) {
    this.#host = host;
    this.path = join(host.cwd, PENDING_FILE);
  }

  /** Rejects, with the cause, if the file cannot be read or written. */
  add(request: Request): Promise<void> {
    return updateJsonFile(this.path, (file) => {
      const { key, length, requests } = readFiled(file);
      if (requests.some(({ id }) => id === request.id)) return [];
      const entry = fileRequest(request, this.#host.session);
      if (length > 0) return [{ path: [key, -1], value: entry }];
      return [
        { path: ["version"], value: VERSION },
        { path: [key], value: [entry] },
      ];
    });
  }

  /** Takes the answers to the requests that this session holds open. */
  async collect(): Promise<void> {
    const { store, warn } = this.#host;
    if (store.open().length === 0) return;
    const warnings = new Set<string>();
    try {
      for (const filed of await this.#read()) {
        const item = store.get(filed.id);
        const problem = item && !item.outcome ? this.take(item, filed) : undefined;
        if (problem) warnings.add(problem.message);
      }
    } catch (error) {
      warnings.add(`${PENDING_FILE} cannot be read, and is left as it is: ${errorText(error)}.`);
    }
    for (const warning of warnings) if (!this.#lastWarnings.has(warning)) warn(warning);
    this.#lastWarnings = warnings;
  }

  /** Submits a request's answers if all are there. Returns what is wrong with them, if anything. */
  take({ request, draft }: Item, filed: Filed): Problem | undefined {
    const { store } = this.#host;
    const stays = (cause: string, isIncomplete = false): Problem => ({
      message: `${PENDING_FILE}: ${cause} The request stays open.`,
      isIncomplete,
    });
    try {
      const answers = readAnswers(request, filed);
      if (answers.every((answer) => !answer)) return undefined;
      const given = answers.filter((answer) => answer !== undefined);
      if (given.length === answers.length) {
        const replacement = { ...emptyDraft(request), answers: given };
        const verdict = store.submit(request.id, { intent: "send", via: "file", replacement });
        return verdict.ok ? undefined : stays(verdict.message);
      }
      // The panel starts from what is there, but nothing typed in it is overwritten.
      answers.forEach((answer, q) => {
        const local = draft.answers[q];
        if (answer && local && !isTouched(local)) store.edit(request.id, { type: "restore", q, answer });
      });
      const open = request.questions[answers.indexOf(undefined)]?.question ?? "";
      return stays(`“${brief(open, 80)}” has no answer yet; fill it in, or write "" to skip it.`, true);
    } catch (error) {
      if (error instanceof BadAnswer) return stays(`${error.message}.`);
      throw error;
    }
  }

  /** Removes the requests that this session has settled, and the file once it is empty. */
  async tidy(): Promise<void> {
    const isSettled = ({ id }: Filed): boolean => this.#host.store.get(id)?.outcome !== undefined;
    // A file that cannot be read is reported when answers are looked for.
    if (!(await this.#read().catch(() => [])).some(isSettled)) return;
    await updateJsonFile(this.path, (file) => {
      const { key, length, requests } = readFiled(file);
      const settled = requests.filter(isSettled).reverse();
      return settled.length === length
        ? "remove"
        : settled.map(({ position }) => ({ path: [key, position], value: undefined }));
    }).catch((error) =>
      this.#host.warn(`A settled request could not be taken out of ${PENDING_FILE}: ${errorText(error)}.`),
    );
  }

  async #read(): Promise<Filed[]> {
    return readFiled((await readJsonFile(this.path))?.value ?? {}).requests;
  }
}

// The file surface: .pi/pending-questions.json.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { standing } from "../../../core/answers.ts";
import { emptyDraft, isTouched, withAnswer } from "../../../core/draft.ts";
import { brief, errorText } from "../../../core/text.ts";
import type { AnswerDraft, Request } from "../../../core/types.ts";
import { BadAnswer } from "../../../core/written.ts";
import type { Item, Requests } from "../../../store/requests.ts";
import { readJsonFile, updateJsonFile } from "../../shared/json-file.ts";
import { readAnswers } from "./answers.ts";
import { type Filed, fileRequest, readFiled, VERSION } from "./format.ts";

export const PENDING_FILE = ".pi/pending-questions.json";

export interface FileHost {
  store: Requests;
  cwd: string;
  session: string;
  /** Whether a person could go on with a draft in this session. */
  isAttended: boolean;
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
    const warnings = new Set<string>();
    try {
      for (const filed of await this.#read()) {
        const item = store.get(filed.id);
        const message = item ? !item.outcome && (await this.take(item, filed))?.message : this.#elsewhere(filed);
        if (message) warnings.add(message);
      }
    } catch (error) {
      if (store.open().length > 0)
        warnings.add(`${PENDING_FILE} cannot be read, and is left as it is: ${errorText(error)}.`);
    }
    for (const warning of warnings) if (!this.#lastWarnings.has(warning)) warn(warning);
    this.#lastWarnings = warnings;
  }

  /** Submits a request's answers if all are there. Returns what is wrong with them, if anything. */
  async take(item: Item, filed: Filed): Promise<Problem | undefined> {
    const { request } = item;
    const stays = (cause: string, isIncomplete = false): Problem => ({
      message: `${PENDING_FILE}: ${cause} The request stays open.`,
      isIncomplete,
    });
    const read = readAnswers(request, filed);
    if (read.every((answer) => !answer)) return undefined;
    const answers = read.map((answer) => (answer instanceof BadAnswer ? undefined : answer));
    const given = answers.filter((answer) => answer !== undefined);
    if (given.length === answers.length) {
      const note = filed.fields.get("note");
      const replacement = { ...emptyDraft(request), answers: given, note: typeof note === "string" ? note : "" };
      const verdict = await this.#host.store.submit(request.id, { intent: "send", via: "file", replacement });
      if (verdict.state !== "refused") return undefined;
      return stays(verdict.message + this.#prefill(item, answers.with(verdict.q ?? 0, undefined)));
    }
    const conflict = this.#prefill(item, answers);
    const bad = read.find((answer) => answer instanceof BadAnswer);
    if (bad) return stays(`${bad.message}.${conflict}`);
    const open = request.questions[answers.indexOf(undefined)]?.question ?? "";
    return stays(`“${brief(open, 80)}” has no answer yet; fill it in, or write "" to skip it.${conflict}`, true);
  }

  /** A person who is there goes on from the file's answers. Returns a sentence on any that their draft contradicts. */
  #prefill({ request, draft }: Item, answers: (AnswerDraft | undefined)[]): string {
    if (!this.#host.isAttended) return "";
    let conflict = "";
    request.questions.forEach((question, q) => {
      const [answer, local] = [answers[q], draft.answers[q]];
      if (!answer || !local) return;
      if (!isTouched(local)) draft = withAnswer(draft, q, answer);
      else if (!isDeepStrictEqual(standing(question, local), standing(question, answer)))
        conflict ||= ` For “${question.header}”, the draft here differs from the file, and was kept.`;
    });
    this.#host.store.edit(request.id, draft);
    return conflict;
  }

  /** `pi -c` resumes the latest session, which need not be the one that asked. */
  #elsewhere({ fields, questions }: Filed): string | undefined {
    const session = fields.get("session");
    const isAnswered = questions.some((entry) => entry.get("answer") !== undefined);
    if (!isAnswered || typeof session !== "string" || session === this.#host.session) return undefined;
    return `${PENDING_FILE} has answers for another session. To send them: pi --session ${brief(session, 60)}`;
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

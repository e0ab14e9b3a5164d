// The file surface: .pi/pending-questions.json.
import { join } from "node:path";
import { emptyDraft, isTouched, withAnswer } from "../../../core/draft.ts";
import { answersOf, answerText } from "../../../core/result.ts";
import { placeText } from "../../../core/source.ts";
import { brief, errorText } from "../../../core/text.ts";
import type { AnswerDraft, Request } from "../../../core/types.ts";
import { BadAnswer, SECRET_ELSEWHERE } from "../../../core/written.ts";
import type { RequestState } from "../../../store/requests.ts";
import { sentDraft } from "../../../store/requests.ts";
import type { Store } from "../../../store/store.ts";
import { PRIVATE_FILE } from "../../../system/files.ts";
import { readText, updateJsonFile } from "../../shared/json-file.ts";
import { parseJsonAsWritten } from "../../shared/json-text.ts";
import { differsFrom, readAnswers, writtenIn } from "./answers.ts";
import { type Filed, fileRequest, readFiled, VERSION } from "./format.ts";

const updateFile: typeof updateJsonFile = (path, change) =>
  updateJsonFile(path, change, parseJsonAsWritten, PRIVATE_FILE);

export const PENDING_FILE = ".pi/pending-questions.json";

interface FileHost {
  store: Store;
  cwd: string;
  session: string;
  /** Whether a person could go on with a draft in this session. */
  isAttended: boolean;
  /** Whether a settled request must stay in the file for now. */
  isStillNeeded(id: string): boolean;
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
  /** By request: what the file said when it was put before the person. They may overrule that, and nothing newer. */
  readonly #shown = new Map<string, string>();
  /** The file is read before every prompt, and an unchanged fault is worth one message. */
  readonly #lastWarnings = { collect: new Set<string>(), tidy: new Set<string>() };

  constructor(host: FileHost) {
    this.#host = host;
    this.path = join(host.cwd, PENDING_FILE);
  }

  /** Files those that are not there, and resolves to their number. Rejects if the file cannot be read or written. */
  async add(...wanted: Request[]): Promise<number> {
    let entries: object[] = [];
    await updateFile(this.path, (file) => {
      const { key, length, requests } = readFiled(file);
      entries = wanted
        .filter((request) => !requests.some(({ id }) => id === request.id))
        .map((request) => fileRequest(request, this.#host.session));
      if (length > 0 || entries.length === 0) return entries.map((value) => ({ path: [key, -1], value }));
      return [
        { path: ["version"], value: VERSION },
        { path: [key], value: entries },
      ];
    });
    return entries.length;
  }

  /** Takes the answers to the requests that this session holds open. */
  async collect(): Promise<void> {
    const { store } = this.#host;
    const warnings: (string | undefined)[] = [];
    try {
      for (const filed of await this.#read()) {
        const item = store.get(filed.id);
        if (!item) warnings.push(this.#elsewhere(filed));
        else if (!item.outcome) warnings.push(this.take(item, filed)?.message);
      }
    } catch (error) {
      if (store.open().length > 0)
        warnings.push(`${PENDING_FILE} cannot be read, and is left as it is: ${errorText(error)}.`);
    }
    this.#warnOfNew("collect", warnings);
  }

  /** Submits a request's answers if all are there. Returns what is wrong with them, if anything. */
  take(item: RequestState, filed: Filed): Problem | undefined {
    const { request } = item;
    const stays = (cause: string, isIncomplete = false): Problem => ({
      message: `${PENDING_FILE}: ${cause} The request stays open.`,
      isIncomplete,
    });
    const read = readAnswers(request, filed);
    if (read.every((answer) => !answer)) return undefined;
    if (this.#host.isAttended) this.#shown.set(request.id, writtenIn(filed));
    const answers = read.map((answer) => (answer instanceof BadAnswer ? undefined : answer));
    const given = answers.filter((answer) => answer !== undefined);
    if (given.length === answers.length) {
      const replacement = { ...emptyDraft(request), answers: given, note: filed.note };
      try {
        const verdict = this.#host.store.accept(request.id, {
          intent: "send",
          via: "file",
          replacement,
          isUnattended: true,
        });
        if (verdict.state !== "refused") return undefined;
        return stays(verdict.message + this.#prefill(item, answers.with(verdict.q ?? 0, undefined)));
      } catch (error) {
        this.#shown.delete(request.id);
        const cause = `the session cannot be saved (${errorText(error)}), so the answers stay in the file.`;
        return stays(cause + this.#prefill(item, answers));
      }
    }
    const conflict = this.#prefill(item, answers);
    const bad = read.find((answer) => answer instanceof BadAnswer);
    if (bad) return stays(`${bad.message}.${conflict}`);
    const open = request.questions[answers.indexOf(undefined)];
    const advice = open?.secret ? SECRET_ELSEWHERE : 'fill it in, or write "" to skip it';
    return stays(`“${brief(open?.question ?? "", 80)}” has no answer yet; ${advice}.${conflict}`, true);
  }

  /** Removes the requests that this session has settled, and the file once it is empty. An unsent answer stays. */
  async tidy(): Promise<void> {
    const { store, isStillNeeded } = this.#host;
    const isSettled = ({ id }: Filed): boolean => store.hasRecorded(id) && !isStillNeeded(id);
    // A file that cannot be read is reported when answers are looked for.
    if (!(await this.#read().catch(() => [])).some(isSettled)) return;
    let warnings: (string | undefined)[] = [];
    await updateFile(this.path, (file) => {
      const { key, length, requests } = readFiled(file);
      const settled = requests.filter(isSettled).reverse();
      warnings = settled.map((filed) => this.#unsent(filed));
      const done = settled.filter((_, index) => !warnings[index]);
      return done.length === length
        ? "remove"
        : done.map(({ position }) => ({ path: [key, position], value: undefined }));
    }).catch((error) =>
      warnings.push(`A settled request could not be taken out of ${PENDING_FILE}: ${errorText(error)}.`),
    );
    this.#warnOfNew("tidy", warnings);
  }

  /** A person who is there goes on from the file's answers. Returns a sentence on any that their draft contradicts. */
  #prefill({ request, draft }: RequestState, answers: (AnswerDraft | undefined)[]): string {
    if (!this.#host.isAttended) return "";
    const drafted = answersOf(request, draft, { status: "answered", via: "file" });
    let conflict = "";
    request.questions.forEach((question, q) => {
      const [answer, local] = [answers[q], draft.answers[q]];
      if (!answer || !local) return;
      if (!isTouched(local)) draft = withAnswer(draft, q, answer);
      else if (differsFrom(question, answer, drafted[q]))
        conflict ||= ` For “${question.header}”, the draft here differs from the file, and was kept.`;
    });
    this.#host.store.edit(request.id, draft);
    return conflict;
  }

  /** The message for a settled request whose entry says something that the model was not sent. */
  #unsent(filed: Filed): string | undefined {
    const { request, draft, outcome } = this.#host.store.get(filed.id) as RequestState;
    if (!outcome || outcome.via === "prompt" || this.#shown.get(filed.id) === writtenIn(filed)) return undefined;
    const [sent, read] = [answersOf(request, draft, outcome), readAnswers(request, filed)];
    const q = request.questions.findIndex((question, index) => {
      const answer = read[index];
      return answer instanceof BadAnswer || (answer && differsFrom(question, answer, sent[index]));
    });
    const hasNewNote = filed.note.trim() !== "" && filed.note !== sentDraft({ draft, outcome }).note;
    if (q < 0 && !hasNewNote) return undefined;
    const [question, answer] = [request.questions[Math.max(q, 0)], sent[Math.max(q, 0)]];
    const fate = answer ? `answered from ${placeText(outcome.via)} with “${brief(answerText(answer), 80)}”` : "closed";
    return `${PENDING_FILE}: “${brief(question?.question ?? "", 80)}” was already ${fate}, so what the file says now was not sent. Change it with /decisions in Pi, or say so in a prompt, and delete the request from the file.`;
  }

  /** `pi -c` resumes the latest session, which need not be the one that asked. */
  #elsewhere({ fields, questions }: Filed): string | undefined {
    const session = fields.get("session");
    const isAnswered = questions.some((entry) => entry.get("answer") !== undefined);
    if (!isAnswered || typeof session !== "string" || session === this.#host.session) return undefined;
    return `${PENDING_FILE} has answers for another session. To send them: pi --session ${brief(session, 60)}`;
  }

  #warnOfNew(step: "collect" | "tidy", found: (string | undefined)[]): void {
    const warnings = new Set(found.filter((warning) => warning !== undefined));
    for (const warning of warnings) if (!this.#lastWarnings[step].has(warning)) this.#host.warn(warning);
    this.#lastWarnings[step] = warnings;
  }

  async #read(): Promise<Filed[]> {
    return readFiled(parseJsonAsWritten(readText(this.path))).requests;
  }
}

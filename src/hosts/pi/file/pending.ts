// The pending file in a session: when it is read, attached to a prompt, and tidied.

import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { errorText, plural } from "../../../core/text.ts";
import type { Outcome, Request } from "../../../core/types.ts";
import { makePrivateFolder } from "../../../system/files.ts";
import { asAttachment } from "../compat.ts";
import type { Runtime } from "../runtime.ts";
import { withShownFile } from "../shown-form.ts";
import { endAdoptedEntries } from "./adopted.ts";
import { readAttachment } from "./attachment.ts";
import { FileSurface, PENDING_FILE } from "./index.ts";

const ANSWERED_IN_PROMPT: Outcome = { status: "handed", via: "prompt" };
const MENTION = /(?:^|\s)@(?:\.\/)?\.pi\/pending-questions\.json(?!\w)/;

export class PendingFile {
  readonly #runtime: Runtime;
  readonly #file: FileSurface;
  #tidying: Promise<void> = Promise.resolve();
  /** Requests that came with a prompt. They leave the file once Pi has taken that prompt. */
  #attached: string[] = [];

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { store, ctx } = runtime;
    this.#file = new FileSurface({
      store,
      cwd: ctx.cwd,
      session: ctx.sessionManager.getSessionId(),
      isAttended: !runtime.isHeadless,
      isStillNeeded: (id) => this.#attached.includes(id),
      warn: runtime.warn,
    });
    store.subscribe((change) => {
      if (change.type === "settled") this.#tidy();
    });
  }

  /** Rejects, with the cause, if the file cannot be read or written. */
  async add(request: Request): Promise<void> {
    await this.#file.add(request);
  }

  /** Takes what was answered since the session last ran. */
  async collect(): Promise<void> {
    const { store } = this.#runtime;
    for (const { request } of store.open())
      if (existsSync(this.#handedMark(request.id))) store.settle(request.id, ANSWERED_IN_PROMPT);
    if (!existsSync(this.#file.path)) return;
    await this.#file.collect();
    this.#tidy();
    await this.idle();
  }

  /** With nobody there, puts back the open requests that the file lacks, as after a save from an editor's old buffer. */
  async refile(): Promise<void> {
    const { store, settings, isHeadless, tell } = this.#runtime;
    const open = store.open().flatMap(({ request }) => (request.origin.kind === "tool" ? [request] : []));
    if (!isHeadless || open.length === 0 || !["auto", "file"].includes(settings.values.headless)) return;
    // Collecting has said why a file cannot be read, and the requests stay open either way.
    const added = await this.#file.add(...open).catch(() => 0);
    if (added > 0) tell(`${PENDING_FILE} lacked ${plural(added, "open request")}, now saved there.`);
  }

  /** Takes over the requests of a pending file that is attached to a prompt. Returns the prompt with the file in it. */
  async adopt(typed: string): Promise<string> {
    const { store, warn } = this.#runtime;
    const { prompt, requests, error } = await this.#withNamedFile(typed).then(readAttachment, (error) => ({
      prompt: typed,
      requests: [],
      error,
    }));
    if (error) warn(`The attached ${PENDING_FILE} cannot be read, and is left as it is: ${errorText(error)}.`);
    for (const { filed, form } of requests) {
      this.#attached.push(filed.id);
      const shown = await withShownFile(this.#runtime, form);
      const item = store.get(filed.id) ?? store.get(store.add(shown, { id: filed.id }).id);
      if (!item || item.outcome) continue;
      const problem = this.#file.take(item, filed);
      // With some answers still null, the prompt says the rest. It must not say a secret.
      const hasSecret = form.questions.some(({ secret }) => secret);
      if (problem && (hasSecret || !problem.isIncomplete)) warn(problem.message);
      else if (!hasSecret) store.settle(filed.id, ANSWERED_IN_PROMPT);
    }
    return prompt;
  }

  /** The model has had the prompt. An empty file tells the session that first asked not to ask again. */
  async onPromptTaken(): Promise<void> {
    const { store, paths } = this.#runtime;
    const settled = this.#attached.splice(0).filter((id) => store.get(id)?.outcome);
    if (settled.length === 0) return;
    this.#tidy();
    await endAdoptedEntries(this.#runtime, settled);
    try {
      makePrivateFolder(join(paths.data, "handed"));
      await Promise.all(settled.map((id) => writeFile(this.#handedMark(id), "")));
    } catch (error) {
      this.#runtime.warn(`The session that first asked may ask again: ${errorText(error)}.`);
    }
  }

  /** Resolves once the file is up to date. */
  idle(): Promise<void> {
    return this.#tidying;
  }

  /** In the editor, `@path` only names a file, and this one is about to go. */
  async #withNamedFile(prompt: string): Promise<string> {
    const { path } = this.#file;
    if (!MENTION.test(prompt) || !existsSync(path)) return prompt;
    return `${asAttachment(path, await readFile(path, "utf8"))}\n${prompt}`;
  }

  #tidy(): void {
    this.#tidying = this.#tidying.then(() => this.#file.tidy());
  }

  #handedMark(id: string): string {
    return join(this.#runtime.paths.data, "handed", `id-${encodeURIComponent(id)}`);
  }
}

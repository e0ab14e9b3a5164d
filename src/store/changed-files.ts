// Notices that the file which a request shows has changed on disk, so that nobody approves a text unknowingly.
import { brief, errorText } from "../core/text.ts";
import type { Request, Submitted } from "../core/types.ts";

/** A file's text, or undefined if that is still `shown`. Throws the reason why it cannot be shown. */
export type ReadChange = (path: string, shown: string) => string | undefined;

type Refused = Extract<Submitted, { state: "refused" }>;

export class ChangedFiles {
  readonly #read?: ReadChange;
  /** Each request and surface that has been stopped. */
  readonly #told = new Set<string>();

  constructor(read: ReadChange | undefined) {
    this.#read = read;
  }

  /** The refusal that tells of a change, or undefined if the file has the text that is shown. */
  changeOf({ context, contextFile = "", contextPath }: Request): Refused | undefined {
    if (!contextPath || context === undefined || !this.#read) return undefined;
    const refusal = (what: string, text?: string): Refused => ({
      state: "refused",
      message: `Not sent: ${brief(contextFile, 60)} ${what}. Do that again to answer for the text that you were asked about.`,
      changedFile: { text },
    });
    try {
      const text = this.#read(contextPath, context);
      return text === undefined ? undefined : refusal("has changed on disk", text);
    } catch (error) {
      return refusal(`has changed on disk, and ${brief(errorText(error), 200)}`);
    }
  }

  /** True the first time that a surface meets a change. Were each change news, nobody could answer about a growing log. */
  isNews(id: string, via: string): boolean {
    const told = JSON.stringify([id, via]);
    const isNews = !this.#told.has(told);
    this.#told.add(told);
    return isNews;
  }
}

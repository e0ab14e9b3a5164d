// A permission prompt as a wait.
import { type Verdict, verdictDraft, verdictOf } from "../../../core/stops/answers.ts";
import { type ApprovalFacts, permissionForm } from "../../../core/stops/forms.ts";
import type { Chat, Wait } from "./chat.ts";

export interface Permission extends ApprovalFacts {
  /** Whether `command` is all that would be allowed. */
  isExact: boolean;
}

export interface Deciding {
  /** As a wait's `send`. */
  decide(verdict: Verdict): Promise<boolean>;
  /** What the client tells of the answer in its own dialog. Undefined if that cannot be read. */
  wasAllowed?(told: unknown): boolean | undefined;
}

/** `asked` is undefined if the prompt could not be read, and `deciding` if the client takes no answer. */
export function permissionWait(chat: Chat, asked: Permission | undefined, deciding: Deciding | undefined): Wait {
  if (!asked) return chat.notice(`${chat.title} waits for permission`);
  const form = permissionForm(asked, chat.title, chat.takesApprovals && asked.isExact && deciding !== undefined);
  if (form.kind !== "approval" || !deciding) return { form };
  return {
    form,
    async send(item) {
      const verdict = verdictOf(item);
      return !verdict || deciding.decide(verdict);
    },
    draftOf(told) {
      const isAllowed = deciding.wasAllowed?.(told);
      return isAllowed === undefined ? undefined : verdictDraft(form, isAllowed);
    },
  };
}

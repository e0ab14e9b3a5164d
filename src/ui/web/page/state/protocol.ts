// What the page and its server say to each other.

import type { Edit } from "../../../../core/draft.ts";
import type { Settings } from "../../../../core/settings.ts";
import type { Draft, Form, Intent, Outcome } from "../../../../core/types.ts";

export type Look = Pick<Settings, "window.theme" | "window.palette" | "window.animation" | "window.zoom">;

/** `gone`: the request is not on the session's branch any more. */
export type Ending = Outcome["status"] | "gone";

export interface Ended {
  look: Look;
  ended: Ending;
}

/** An event of `GET events`. `seen` is the number of this page's last edit that the draft includes. */
export interface Update {
  look: Look;
  draft: Draft;
  seen: number;
}

/** The reply to `GET state`. */
export interface Snapshot extends Update {
  form: Form;
  session?: string;
  title: string;
}

export interface NumberedEdit {
  n: number;
  edit: Edit;
}

/** The body of `POST edits`. With an intent it submits too, and the reply is a verdict. */
export interface EditsMessage {
  client: string;
  edits: NumberedEdit[];
  intent?: Intent;
}

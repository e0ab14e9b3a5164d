// What a form shows of its session. Every secret that the session may have seen is masked there.

import { type Told, withReason } from "../../asking/reason.ts";
import type { Form } from "../../core/types.ts";
import { withContextFile } from "../shared/context-file.ts";
import { sessionStart } from "./mask-secrets.ts";
import type { Runtime } from "./runtime.ts";

type Place = Pick<Runtime, "ctx" | "paths">;

/** The form with the text of the file that its context names. */
export function withShownFile({ ctx, paths }: Place, form: Form): Promise<Form> {
  return withContextFile(form, ctx.cwd, paths.data, sessionStart(ctx));
}

/** The form with why the agent stopped. */
export function withTold({ ctx, paths }: Place, form: Form, told: Told): Form {
  return withReason(form, { data: paths.data, cwd: ctx.cwd, since: sessionStart(ctx), ...told });
}

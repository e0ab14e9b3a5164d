import type { Draft, Form } from "../core/types.ts";
import { secretsIn } from "../secrets/files.ts";
import { Asker } from "./asker.ts";
import type { Keeping } from "./keeper.ts";

/** Records what the person answered in a client's own dialog, to a form that was never in the inbox. */
export function recordAnswered(form: Form, draft: Draft, keeping: Keeping, warn: (message: string) => void): void {
  const journal = { append() {}, read: () => [] };
  const asker = new Asker({ journal, secrets: secretsIn(keeping.data), warn, keeping: () => keeping });
  asker.load();
  asker.endInClient(asker.ask(form).id, "answered", draft);
  asker.close();
}

import { dialCommand } from "../../../links/command.ts";
import { Link } from "../../../links/link.ts";
import type { LinkTarget } from "../../../links/stored.ts";
import { warn } from "../command.ts";

/** Connects once, and changes nothing. `cause` is why the link is down. */
export async function tryLink(data: string, target: LinkTarget): Promise<{ cause?: string; open: number }> {
  const link = new Link({ name: target.name, data, warn, dial: dialCommand(target), isTrial: true });
  await link.check();
  const found = { cause: link.cause, open: link.open().length };
  link.close();
  return found;
}

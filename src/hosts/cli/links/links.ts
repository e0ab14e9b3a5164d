import { plural } from "../../../core/text.ts";
import { readLinks } from "../../../links/stored.ts";
import { shellLine } from "../../shared/setup.ts";
import { type Context, parse, print } from "../command.ts";
import { tryLink } from "./try.ts";

export async function run({ args, data }: Context): Promise<void> {
  parse(args, {});
  const rows = readLinks(data).map(async (target) => {
    const { cause, open } = await tryLink(data, target);
    const state = cause ? `down: ${cause}` : `up, ${plural(open, "open request")}`;
    const [command = "", ...words] = target.command;
    return `${target.name}  ${shellLine({ command, args: words })}\n  ${state}`;
  });
  print((await Promise.all(rows)).join("\n") || "No machine is linked. Add one: ask-anywhere link NAME -- COMMAND…");
}

import { brief } from "../../../core/text.ts";
import { readLinks, writeLinks } from "../../../links/stored.ts";
import { type Context, parse, print, UsageError } from "../command.ts";

export function run({ args, data }: Context): void {
  const name = parse(args, {}, 1).positionals[0]?.toLowerCase();
  if (!name) throw new UsageError("The link's name is missing. ask-anywhere links shows the names.");
  const links = readLinks(data);
  const others = links.filter((each) => each.name !== name);
  if (others.length === links.length)
    throw new Error(`No link has the name "${brief(name, 40)}". ask-anywhere links shows the names.`);
  writeLinks(data, others);
  print(`Unlinked ${name}. Its requests stay open there.`);
}

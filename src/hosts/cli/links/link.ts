// `link NAME -- COMMAND…`. With --stdio it is the far side of a link.
import { once } from "node:events";
import { plural } from "../../../core/text.ts";
import { Inbox } from "../../../inbox/inbox.ts";
import { HAS_TERMINAL } from "../../../links/causes.ts";
import { offerInbox } from "../../../links/far.ts";
import { LINK_NAME, readLinks, writeLinks } from "../../../links/stored.ts";
import { expireSecrets } from "../../../secrets/files.ts";
import { version } from "../../../system/package.ts";
import { untilSignalled } from "../../shared/lifetime.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { type Context, FLAG, parse, print, splitAtDashes, UsageError, warn } from "../command.ts";
import { tryLink } from "./try.ts";

/** The inbox here has no links of its own, so a machine offers only what was asked on it. */
async function runFarSide({ agentDir, data }: Context): Promise<void> {
  // A terminal would echo every answer, and cut long lines.
  if (process.stdin.isTTY) throw new Error(HAS_TERMINAL);
  void expireSecrets(data);
  const inbox = new Inbox({ data, warn, settings: loadSettings(agentDir, warn) });
  const read = offerInbox({ inbox, data, version: version(), write: (text) => void process.stdout.write(text) });
  const input = process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
    try {
      read(chunk);
    } catch {
      input.destroy(new Error("This is the far side of a link, and got something that is no message of one."));
    }
  });
  await Promise.race([once(input, "end"), untilSignalled()]).finally(() => {
    inbox.close();
    input.destroy();
  });
}

export async function run(context: Context): Promise<void> {
  const { args, data } = context;
  const [before, command] = splitAtDashes(args);
  if (before.length === args.length && args.length > 1)
    throw new UsageError("Put -- between the name and the command.");
  const { values, positionals } = parse(before, { stdio: FLAG }, 1);
  if (values.stdio) return runFarSide(context);
  const name = positionals[0]?.toLowerCase();
  if (!name || !command[0]) throw new UsageError("Give a name and a command: link devbox -- ssh devbox ask-anywhere");
  if (!LINK_NAME.test(name)) throw new UsageError("A name has up to 32 letters, digits, hyphens and underscores.");
  const others = (): ReturnType<typeof readLinks> => readLinks(data).filter((each) => each.name !== name);
  const isNew = others().length === readLinks(data).length;
  const target = { name, command, cwd: process.cwd() };
  const { cause, open } = await tryLink(data, target);
  if (cause) throw new Error(`${name} was not linked: ${cause}`);
  writeLinks(data, [...others(), target]);
  print(`Linked ${name}${isNew ? "" : " anew"}. It has ${plural(open, "open request")}.`);
}

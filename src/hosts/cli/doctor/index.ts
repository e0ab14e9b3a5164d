// `doctor`: runs every check, and says how to mend each fault. Exit status 1 if there is one.
import { errorText, plural } from "../../../core/text.ts";
import { type Context, parse, print } from "../command.ts";
import { checkAgents } from "./agents.ts";
import type { Check, Finding } from "./check.ts";
import { checkBuild, checkCommand, checkInbox, checkSettings } from "./installation.ts";
import { checkLinks } from "./links.ts";
import { checkNtfy, checkPage } from "./phone.ts";

const CHECKS: Check[] = [
  checkBuild,
  checkCommand,
  checkSettings,
  checkInbox,
  checkAgents,
  checkPage,
  checkNtfy,
  checkLinks,
];

export async function run(context: Context): Promise<void> {
  parse(context.args, {});
  const failed = (error: unknown): Finding[] => [
    { subject: "A check", text: errorText(error), cure: "Mend that, and run this again." },
  ];
  const findings = (
    await Promise.all(CHECKS.map((check) => Promise.resolve(context).then(check).catch(failed)))
  ).flat();
  for (const { subject, text, cure } of findings)
    print(cure ? `✗ ${subject}: ${text}\n  → ${cure}` : `✓ ${subject}: ${text}`);
  const faults = findings.filter(({ cure }) => cure).length;
  print(`\n${faults > 0 ? plural(faults, "fault") : "No fault"} found.`);
  if (faults > 0) process.exitCode = 1;
}

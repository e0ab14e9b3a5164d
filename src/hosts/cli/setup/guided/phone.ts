// The guided pass's offer of the phone: the page in the background, ntfy, and the pairing link.
import { randomBytes } from "node:crypto";
import { confirm, log, select, text } from "@clack/prompts";
import { readSetting } from "../../../../core/settings.ts";
import { clean, errorText } from "../../../../core/text.ts";
import { backgroundFlags, type ServeFlags } from "../../../../inbox/page/server-state.ts";
import { loadSettings } from "../../../shared/settings-file.ts";
import { type Context, warn } from "../../command.ts";
import { faultAt } from "../../doctor/phone.ts";
import { startBackground } from "../../serve/background.ts";
import { announce } from "../../serve/link.ts";
import { addressesOf, argsOf, DEFAULT_PORT, lanAddresses, readUrl } from "../../serve/options.ts";
import { planOf } from "../plan.ts";
import { answerTo, fail } from "./prompt.ts";

function urlFault(typed = ""): string | undefined {
  try {
    return void readUrl(typed, "It");
  } catch (error) {
    return errorText(error);
  }
}

/** Undefined for no phone. */
async function chooseWay(current: ServeFlags | undefined): Promise<ServeFlags | undefined> {
  const port = current?.port ?? DEFAULT_PORT;
  const way = await answerTo(
    select({
      message: "Answer on your phone too?",
      options: [
        { value: "same", label: current ? `As now, at ${addressesOf(current)[0]}` : "Not now" },
        { value: "url", label: "From anywhere", hint: "through Tailscale or another HTTPS proxy" },
        { value: "lan", label: "On this network", hint: "not encrypted", disabled: lanAddresses().length === 0 },
      ],
    }),
  );
  if (way !== "url") return way === "lan" ? { port, lan: true } : current;
  log.info(`In another terminal, run "tailscale serve --bg ${port}", or point your proxy at 127.0.0.1:${port}.`);
  const question = {
    message: "At which address is it?",
    placeholder: "https://laptop.example.ts.net",
    validate: urlFault,
  };
  return { port, url: readUrl(await answerTo(text(question))) };
}

async function offerNtfy(context: Context): Promise<void> {
  const settings = loadSettings(context.agentDir, warn);
  if (settings.values["ntfy.url"]) return;
  const message = "Ring it through the ntfy app? Its server learns the project's name and the page's address.";
  if (!(await answerTo(confirm({ message })))) return;
  const typed = await answerTo(
    text({
      message: "On which topic? Whoever knows it can read the notifications.",
      initialValue: `https://ntfy.sh/ask-${randomBytes(10).toString("hex")}`,
      validate(written) {
        const read = readSetting("ntfy.url", written?.trim() || "none");
        return "expected" in read ? `It must be ${read.expected}.` : undefined;
      },
    }),
  );
  const parts = [{ file: settings.path, at: ["ntfy", "url"], value: typed.trim() }];
  planOf("ntfy", "ntfy", () => ({ parts }), context, {}).apply();
  await answerTo(
    select({ message: "Subscribe to that topic in the ntfy app.", options: [{ value: "done", label: "Done" }] }),
  );
}

export async function offerPhone(context: Context): Promise<void> {
  const chosen = await chooseWay(backgroundFlags(context.data));
  if (!chosen) return;
  const flags = await startBackground(context.data, chosen).catch((error) => {
    fail(`${errorText(error)}\nThen run: ask-anywhere serve --background ${argsOf(chosen).join(" ")}`);
  });
  if (!flags) return;
  const fault = flags.url && (await faultAt(flags.url));
  if (fault) log.warn(clean(`From here, ${fault}.`));
  await offerNtfy(context);
  announce(context.data, flags);
}

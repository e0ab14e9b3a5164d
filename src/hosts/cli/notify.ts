// Sends a test notification through each channel that the settings turn on.

import { projectName } from "../../core/source.ts";
import { errorText } from "../../core/text.ts";
import { newToken } from "../../inbox/format.ts";
import { pageAddress } from "../../inbox/ring/address.ts";
import type { RingNotice } from "../../inbox/ring/notice.ts";
import { channelsOf } from "../../inbox/ring/ringer.ts";
import { loadSettings } from "../shared/settings-file.ts";
import { type Context, parse, print, warn } from "./command.ts";

export async function run({ args, agentDir, data }: Context): Promise<void> {
  parse(args, {});
  const { values, path } = loadSettings(agentDir, warn);
  const click = pageAddress(data);
  const channels = channelsOf(data, values);
  if (channels.length === 0) throw new Error(`Nothing can ring: set "ntfy.url" or "notifyCommand" in ${path}.`);
  const project = `Test from ${projectName({ cwd: process.cwd() })}`;
  const notice: RingNotice = { event: "waiting", id: newToken(), project, question: "This is a test notification." };
  for (const { name, send } of channels) {
    try {
      await send(notice);
      print(`${name}: sent`);
    } catch (error) {
      warn(`${name} failed: ${errorText(error)}.`);
      process.exitCode = 1;
    }
  }
  if (values["ntfy.url"])
    print(click ? `A tap opens ${click}` : "A tap opens nothing until ask-anywhere serve has run once.");
}

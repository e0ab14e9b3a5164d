// Checks of the way to the phone: the page, and ntfy. Neither sends a notification.
import { brief, errorText, plural } from "../../../core/text.ts";
import { Pairing } from "../../../inbox/page/pairing.ts";
import { backgroundFlags, isOutdated, runningServer } from "../../../inbox/page/server-state.ts";
import { pageAddress } from "../../../inbox/ring/address.ts";
import { RING_LIMIT_MS } from "../../../inbox/ring/notice.ts";
import { reachNtfy } from "../../../inbox/ring/ntfy.ts";
import { loadSettings } from "../../shared/settings-file.ts";
import { lastComplaint } from "../serve/background.ts";
import { addressesOf } from "../serve/options.ts";
import type { Check } from "./check.ts";

const SERVE = "ask-anywhere serve --background";

/** Why the page does not open at this address, or undefined if it does. */
export async function faultAt(address: string): Promise<string | undefined> {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(RING_LIMIT_MS), redirect: "manual" });
    const body = await response.text();
    if (!response.headers.has("x-ask-anywhere")) return `${address} answers ${response.status}, but not with this page`;
    return response.ok ? undefined : `${address} answers ${response.status}: ${brief(body, 200)}`;
  } catch (error) {
    return `${address} does not answer (${errorText((error as Error).cause ?? error)})`;
  }
}

export const checkPage: Check = async ({ agentDir, data }) => {
  const [subject, server] = ["Page", runningServer(data)];
  if (!server) {
    const [address, complaint] = [pageAddress(data), lastComplaint(data)];
    if (backgroundFlags(data))
      return [
        { subject, text: `its background server is down${complaint ? `: ${complaint}` : ""}`, cure: `Run: ${SERVE}` },
      ];
    if (address && loadSettings(agentDir).values["ntfy.url"])
      return [
        { subject, text: `a notification opens ${address}, which is not served`, cure: "Run: ask-anywhere setup" },
      ];
    return [{ subject, text: "not served. To answer on a phone: ask-anywhere setup" }];
  }
  const { flags, isBackground } = server;
  const local = isOutdated(server)
    ? "it is served by an older build"
    : await faultAt(`http://127.0.0.1:${flags.port}/`);
  if (local)
    return [
      { subject, text: local, cure: isBackground ? `Run: ${SERVE}` : "End ask-anywhere serve, and start it again." },
    ];
  const outside = flags.url && (await faultAt(flags.url));
  if (outside) {
    const cure = /certificate/.test(outside)
      ? "Give your proxy a valid certificate. If you signed it yourself, name its file in NODE_EXTRA_CA_CERTS."
      : `Point your proxy at port ${flags.port}. With Tailscale: tailscale serve --bg ${flags.port}`;
    return [{ subject, text: outside, cure }];
  }
  return [
    { subject, text: `${addressesOf(flags)[0]}, with ${plural(new Pairing(data).devices().length, "paired browser")}` },
  ];
};

export const checkNtfy: Check = async ({ agentDir }) => {
  const [subject, url] = ["ntfy", loadSettings(agentDir).values["ntfy.url"]];
  if (!url) return [{ subject, text: "not used" }];
  try {
    await reachNtfy(url);
    return [{ subject, text: "its server answers. To ring the phone: ask-anywhere notify" }];
  } catch (error) {
    return [{ subject, text: errorText(error), cure: 'Check the server, and "ntfy.url" in ask.json.' }];
  }
};

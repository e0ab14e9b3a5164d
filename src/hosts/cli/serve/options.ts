// Where `serve` listens, and under which addresses it can be found.
import { networkInterfaces } from "node:os";
import type { ServeFlags } from "../../../inbox/page/server-state.ts";
import { FLAG, parse, UsageError } from "../command.ts";

export const DEFAULT_PORT = 27_550;
/** Interfaces of containers, virtual machines and tunnels, which a phone on the same Wi-Fi cannot reach. */
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vbox|bridge|utun|tun|tap|wg|tailscale|zt|lxc|lxd|cni|podman)/i;

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new UsageError(`--port must be a number up to 65535, not "${text}".`);
}

/** A bare name is an HTTPS one. `subject` names the text in a refusal. */
export function readUrl(text: string, subject = "--url"): string {
  const url = URL.parse(text.includes("://") ? text : `https://${text.trim()}`);
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new UsageError(`${subject} must be an address such as https://laptop.example.ts.net, not "${text}".`);
  if (url.href !== `${url.origin}/`) throw new UsageError(`${subject} must have nothing but a host: ${url.origin}`);
  return url.href;
}

/** `restart` is for askers, and `detached` is the background server itself. */
const MODES = ["background", "stop", "restart", "detached"] as const;

/** `flags` is undefined if none was given. */
export function readOptions(args: string[]): { mode?: (typeof MODES)[number]; flags?: ServeFlags } {
  const { values } = parse(args, {
    port: { type: "string" },
    url: { type: "string" },
    lan: FLAG,
    background: FLAG,
    stop: FLAG,
    restart: FLAG,
    detached: FLAG,
  });
  const { port, url, lan } = values;
  const [mode, other] = MODES.filter((each) => values[each]);
  if (other) throw new UsageError(`--${mode} and --${other} cannot go together.`);
  if ((port ?? url ?? lan) === undefined) return { mode };
  if (mode === "stop") throw new UsageError("--stop takes no other option.");
  return {
    mode,
    flags: {
      port: port === undefined ? DEFAULT_PORT : readPort(port),
      url: url === undefined ? undefined : readUrl(url),
      lan,
    },
  };
}

export function argsOf({ port, url, lan }: ServeFlags): string[] {
  return ["--port", String(port), ...(url ? ["--url", url] : []), ...(lan ? ["--lan"] : [])];
}

/** Where the page is with these flags. The first address is the one for links. */
export function addressesOf({ port, url, lan }: ServeFlags): [string, ...string[]] {
  const hosts = [...(lan ? lanAddresses() : []), "127.0.0.1"];
  return [...(url ? [url] : []), ...hosts.map((host) => `http://${host}:${port}/`)] as [string, ...string[]];
}

/** This machine's addresses on its networks, the likeliest first. */
export function lanAddresses(): string[] {
  return Object.entries(networkInterfaces())
    .sort(([a], [b]) => Number(VIRTUAL.test(a)) - Number(VIRTUAL.test(b)))
    .flatMap(([, addresses = []]) => addresses)
    .filter(({ family, internal, address }) => family === "IPv4" && !internal && !address.startsWith("169.254."))
    .map(({ address }) => address);
}

// Where `serve` listens, and under which addresses it can be found.
import { networkInterfaces } from "node:os";
import type { Reach } from "../../../ui/web/server/senders.ts";
import { parse, UsageError } from "../command.ts";

const DEFAULT_PORT = 27_550;
/** Interfaces of containers, virtual machines and tunnels, which a phone on the same Wi-Fi cannot reach. */
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vbox|bridge|utun|tun|tap|wg|tailscale|zt|lxc|lxd|cni|podman)/i;

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new UsageError(`--port must be a number up to 65535, not "${text}".`);
}

/** A bare name is an HTTPS one. */
function readUrl(text: string): URL {
  const url = URL.parse(text.includes("://") ? text : `https://${text.trim()}`);
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new UsageError(`--url must be an address such as https://laptop.example.ts.net, not "${text}".`);
  if (url.href !== `${url.origin}/`) throw new UsageError(`--url must have nothing but a host: ${url.origin}`);
  return url;
}

export function readOptions(args: string[]): { port: number; reach: Reach } {
  const { port, url, lan } = parse(args, {
    port: { type: "string" },
    url: { type: "string" },
    lan: { type: "boolean" },
  }).values;
  return {
    port: port === undefined ? DEFAULT_PORT : readPort(port),
    reach: { url: url === undefined ? undefined : readUrl(url), lan },
  };
}

/** This machine's addresses on its networks, the likeliest first. */
export function lanAddresses(): string[] {
  return Object.entries(networkInterfaces())
    .sort(([a], [b]) => Number(VIRTUAL.test(a)) - Number(VIRTUAL.test(b)))
    .flatMap(([, addresses = []]) => addresses)
    .filter(({ family, internal, address }) => family === "IPv4" && !internal && !address.startsWith("169.254."))
    .map(({ address }) => address);
}

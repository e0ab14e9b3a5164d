// What the page may ask for, under its token.
import { readSetting } from "../../../core/settings.ts";
import type { Assets } from "./assets.ts";
import { openInBrowser } from "./browser.ts";
import { type Channel, LOOK_KEYS } from "./channel.ts";
import { type Exchange, Refusal } from "./exchange.ts";
import type { WindowHost } from "./host.ts";
import { attachImage, removeImage, sendImage } from "./images.ts";
import type { Launcher } from "./launcher.ts";

interface Context {
  host: WindowHost;
  assets: Assets;
  token: string;
  channel: Channel;
  launcher: Launcher;
}

/** The `base` is there because the visual's frame can read the page's base address, which must not hold the token. */
function shell(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<base href="/">
<title>Pi</title>
<link rel="icon" href="data:,">
<link rel="preload" href="/${token}/state" as="fetch" crossorigin>
<link rel="stylesheet" href="/${token}/assets/page/main.css">
<script type="module" src="/${token}/assets/page/main.js"></script>
<body><noscript>This page needs JavaScript. The question is still open in the terminal.</noscript></body>
</html>`;
}

async function changeSetting(host: WindowHost, exchange: Exchange): Promise<void> {
  const message = await exchange.json();
  const key = LOOK_KEYS.find((each) => each === message.key);
  if (!key) throw new Refusal(400, "The page cannot change this setting.");
  const read = readSetting(key, message.value);
  if ("expected" in read) throw new Refusal(400, `${key} must be ${read.expected}.`);
  await host.settings.set(key, read.value);
  exchange.reply();
}

async function followLink(exchange: Exchange): Promise<void> {
  const { url } = await exchange.json();
  const link = typeof url === "string" && url.length <= 8000 ? URL.parse(url) : null;
  if (!link || !["http:", "https:", "mailto:"].includes(link.protocol))
    throw new Refusal(400, "Only web and mail links can be opened.");
  await openInBrowser(link.href);
  exchange.reply();
}

async function sendAsset(assets: Assets, exchange: Exchange): Promise<void> {
  const name = exchange.path.slice("assets/".length);
  const asset = await assets.get(name);
  if (!asset) throw new Refusal(404, "There is no such file.");
  exchange.send(`text/${name.endsWith(".css") ? "css" : "javascript"}; charset=utf-8`, asset);
}

export async function route(context: Context, exchange: Exchange): Promise<void> {
  const { host, channel } = context;
  const name = `${exchange.request.method} ${exchange.path}`;
  switch (name) {
    case "GET ":
      return exchange.send("text/html; charset=utf-8", shell(context.token));
    case "GET state":
      return exchange.reply(channel.snapshot());
    case "GET events":
      return channel.watch(exchange.query.get("client"), exchange.response);
    case "POST edits":
      return exchange.reply(await channel.receive(await exchange.json()));
    case "GET image":
      return sendImage(channel, exchange);
    case "POST image":
      return attachImage(host, channel, exchange);
    case "POST remove-image":
      return removeImage(host, channel, exchange);
    case "POST setting":
      return changeSetting(host, exchange);
    case "POST link":
      return followLink(exchange);
    case "POST close":
      context.launcher.close();
      return exchange.reply();
    default:
      if (name.startsWith("GET assets/")) return sendAsset(context.assets, exchange);
      throw new Refusal(404, "There is nothing at this address.");
  }
}

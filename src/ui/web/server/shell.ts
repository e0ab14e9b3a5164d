// The page before its script has run. It holds nothing of any request.
import type { Assets } from "./assets.ts";
import type { Exchange } from "./exchange.ts";

/**
 * `prefix` is the page's path, and `head` its title and icons. The `base` is there because the visual's frame can read
 * the page's base address, which must not hold a token.
 */
export function sendShell(exchange: Exchange, assets: Assets, prefix: string, head: string): Promise<void> {
  const at = (name: string): string => prefix + assets.addressOf(name);
  const shell = `<!doctype html>
<html lang="en" data-build="${assets.build}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<base href="/">
${head}
<script>${assets.early}</script>
<link rel="stylesheet" href="${at("page/main.css")}">
<script type="module" src="${at("page/main.js")}"></script>
${assets.firstChunks.map((name) => `<link rel="modulepreload" href="${at(name)}">`).join("\n")}
<body><noscript>This page needs JavaScript. The question is still open in the terminal.</noscript></body>
</html>`;
  return exchange.sendText("text/html; charset=utf-8", shell);
}

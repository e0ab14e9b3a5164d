// The page, with its style and script in it, so that one response is enough for the first paint.
import type { Update } from "../protocol.ts";
import type { Assets } from "./assets.ts";
import type { Exchange } from "./exchange.ts";

/**
 * `head` is the title and the icons. The window's shell lies behind its token, and has the request's `first` update in
 * it. The inbox's is public and cached, so it holds nothing of any request, and asks for that while it is still loading.
 * The `base` is there because the visual's frame can read the page's base address, which must not hold a token.
 */
export function sendShell(exchange: Exchange, { build, inline }: Assets, head: string, first?: Update): Promise<void> {
  const start = first
    ? `<script type="application/json" id="first">${JSON.stringify(first).replaceAll("<", "\\u003c")}</script>`
    : `<script>${inline.early}</script>`;
  const shell = `<!doctype html>
<html lang="en" data-build="${build}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<base href="/">
${head}
${start}
<style>${inline.style}</style>
<body><noscript>This page needs JavaScript. The question is still open in the terminal.</noscript>
<script>${inline.script}</script>`;
  // The window is on this machine, and the inbox's page may be on a slow phone.
  return exchange.sendText("text/html; charset=utf-8", shell, first ? 1 : 9);
}

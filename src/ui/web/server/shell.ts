// The two pages, each with its style and script in it, so that one response is enough for the first paint.
import type { Update } from "../protocol.ts";
import type { Assets } from "./assets.ts";
import type { HttpCall } from "./http-call.ts";

const HTML = "text/html; charset=utf-8";

/** The `base` is there because the visual's frame can read the page's base address, which must not hold a token. */
function shell({ build, texts }: Assets, page: "window" | "inbox", head: string): string {
  return `<!doctype html>
<html lang="en" data-build="${build}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<base href="/">
${head}
<style>${texts[`page/${page}.css`]}</style>
<body><noscript>This page needs JavaScript. The question is still open in the terminal.</noscript>
<script>${texts[`page/${page}.js`]}</script>`;
}

/** It lies behind the request's token. On one machine, compressing it would take longer than sending it. */
export function sendWindowShell(call: HttpCall, assets: Assets, first: Update): void {
  const head = `<title>Pi</title>
<link rel="icon" href="data:,">
<script type="application/json" id="first">${JSON.stringify(first).replaceAll("<", "\\u003c")}</script>`;
  call.send(HTML, shell(assets, "window", head));
}

/** It is public and cached, so it holds nothing of any request. `head` is its title and icons. */
export function sendInboxShell(call: HttpCall, assets: Assets, head: string): Promise<void> {
  return call.sendText(HTML, shell(assets, "inbox", head));
}

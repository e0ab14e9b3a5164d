// The model's HTML, in a frame that can run scripts and a form's handlers, and nothing else.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { type FrameTheme, TOKENS } from "../frame/theme.ts";

import { assetAddress } from "../net/api.ts";
import type { Appearance } from "../state/appearance.ts";

/** It takes both this policy and the page's `frame-src 'none'` to keep the frame off the network. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; font-src data:; form-action 'none'";

function themeOf({ isDark, settings }: Appearance): FrameTheme {
  const style = getComputedStyle(document.documentElement);
  return {
    dark: isDark,
    zoom: settings["window.zoom"] / 100,
    animate: settings["window.animation"] === "all",
    variables: Object.fromEntries(TOKENS.map((name) => [name, style.getPropertyValue(name).trim()])),
  };
}

async function frameFile(name: string): Promise<string> {
  const response = await fetch(await assetAddress(`frame/${name}`));
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

async function frameDocument(html: string, appearance: Appearance): Promise<string> {
  const [script, style] = await Promise.all([frameFile("frame.js"), frameFile("frame.css")]);
  const theme = encodeURIComponent(JSON.stringify(themeOf(appearance)));
  return `<!doctype html><html lang="en"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off"><title>Visual</title>
<style>${style}</style><script data-theme="${theme}">${script}</script><body>${html}`;
}

export function Visual({ html, appearance }: { html: string; appearance: Appearance }): JSX.Element {
  const frame = useRef<HTMLIFrameElement>(null);
  const [state, setState] = useState<{ source?: string; error?: string }>({});
  const sendTheme = (): void => frame.current?.contentWindow?.postMessage(themeOf(appearance), "*");

  useEffect(() => {
    frameDocument(html, appearance).then(
      (source) => setState({ source }),
      (error) => setState({ error: errorText(error) }),
    );
  }, [html, appearance]);
  useEffect(sendTheme, [appearance.settings, appearance.isDark]);

  if (state.error) return <p class="error">The visual could not be shown: {state.error}</p>;
  if (!state.source) return <div class="visual" />;
  return (
    <iframe
      ref={frame}
      class="visual"
      title="Visual"
      sandbox="allow-scripts allow-forms"
      referrerpolicy="no-referrer"
      srcdoc={state.source}
      onLoad={sendTheme}
    />
  );
}

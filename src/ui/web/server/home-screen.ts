// What lets a phone put the inbox on its home screen.

const NAME = "Ask anywhere";
const TAB_ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#888" d="M4 2h8q3 0 3 3v4q0 3-3 3H7l-3 3v-3q-3 0-3-3V5q0-3 3-3"/></svg>';

export const MANIFEST = JSON.stringify({
  name: NAME,
  short_name: "Ask",
  start_url: "/",
  display: "standalone",
  background_color: "#181818",
  icons: [{ src: "/icon.png", sizes: "512x512", type: "image/png", purpose: "any maskable" }],
});

export const HOME_SCREEN_HEAD = `<title>${NAME}</title>
<meta name="apple-mobile-web-app-title" content="Ask">
<link rel="manifest" href="/manifest.json">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(TAB_ICON)}">
<link rel="apple-touch-icon" href="/icon.png">`;

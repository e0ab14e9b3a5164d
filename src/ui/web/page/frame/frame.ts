// Runs inside the visual's frame, before the model's HTML.
import * as charts from "./charts.ts";
import { element } from "./element.ts";
import { keepLegible } from "./legible.ts";
import type { FrameTheme } from "./theme.ts";

function applyTheme({ dark, zoom, animate, variables }: FrameTheme): void {
  const root = document.documentElement;
  root.classList.toggle("dark", dark);
  root.classList.toggle("light", !dark);
  root.classList.toggle("still", !animate);
  root.style.setProperty("zoom", String(zoom));
  for (const [name, value] of Object.entries(variables)) root.style.setProperty(name, value);
}

applyTheme(JSON.parse(decodeURIComponent(document.currentScript?.dataset.theme ?? "")));
keepLegible();
addEventListener("message", (event) => event.source === parent && applyTheme(event.data));
addEventListener("error", ({ message }) => {
  document.body.append(element("p", "pi-error", `A script in this visual failed: ${message}`));
});

// The page's policy would refuse the navigation, and leave the frame blank.
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!link) return;
  event.preventDefault();
  const href = link.getAttribute("href") ?? "";
  if (href.startsWith("#")) document.getElementById(href.slice(1))?.scrollIntoView();
});

// A mock-up's own handlers run, but its form has nowhere to go. That refused navigation would blank the frame too.
addEventListener(
  "submit",
  (event) => event.target instanceof HTMLFormElement && event.target.method !== "dialog" && event.preventDefault(),
  true,
);
HTMLFormElement.prototype.submit = (): void => {};

// A mock-up that focuses its own field as it loads would take the keyboard from the answer.
for (const owner of [window, HTMLElement.prototype, SVGElement.prototype]) {
  const { focus } = owner;
  owner.focus = function (this: unknown, ...options: unknown[]) {
    if (document.hasFocus()) Reflect.apply(focus, this, options);
  };
}

// No content policy covers WebRTC, and not every engine knows the header that does.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);

Object.assign(window, { pi: { ...charts } });

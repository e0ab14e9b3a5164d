// The panel on real pi-tui, with Pi's theme and keybindings. Only the terminal's size is made up.
import { highlightCode, initTheme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER, setKeybindings, stripTerminalSequences, TuiMainScreen } from "@earendil-works/pi-tui";
// Pi hands these two to an extension at run time, and exports neither.
import { KeybindingsManager } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/keybindings.js";
import { theme } from "../../node_modules/@earendil-works/pi-coding-agent/dist/modes/interactive/theme/theme.js";
import { DEFAULTS } from "../../src/core/settings.ts";
import { Panel } from "../../src/ui/terminal/panel.ts";
import { memoryStore } from "./store.ts";

initTheme("dark");

export { theme };

export const KEY = {
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  enter: "\r",
  newline: "\x1b[13;2u",
  esc: "\x1b",
  tab: "\t",
  shiftTab: "\x1b[Z",
  shiftUp: "\x1b[1;2A",
  shiftDown: "\x1b[1;2B",
  backspace: "\x7f",
  ctrlA: "\x01",
  ctrlC: "\x03",
  ctrlN: "\x0e",
  ctrlO: "\x0f",
  ctrlR: "\x12",
  ctrlT: "\x14",
  undo: "\x1f",
};

export const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

export function panelOn(store, id, { columns = 80, rows = 24, keys = {}, settings = {}, ...overrides } = {}) {
  const bindings = new KeybindingsManager(keys);
  setKeybindings(bindings);
  const ignore = () => {};
  const size = { columns, rows, write: ignore, hideCursor: ignore, showCursor: ignore };
  const tui = new TuiMainScreen(size);
  tui.requestRender = ignore;
  const effects = [];
  const values = { ...DEFAULTS, ...settings };
  const host = {
    store,
    tui,
    look: { theme, highlight: highlightCode },
    bindings,
    settings: () => values,
    keepSecret: () => Promise.reject(new Error("this test keeps none")),
    window: { status: () => undefined, open: () => effects.push("window") },
    others: () => store.open().length - 1,
    putAway: () => effects.push("putAway"),
    nextRequest: () => effects.push("nextRequest"),
    ...overrides,
  };
  const panel = new Panel(host, store.get(id));
  const render = () => panel.render(size.columns);
  const lines = () => render().map((line) => stripTerminalSequences(line.replace(CURSOR_MARKER, "")).trimEnd());
  const driver = {
    panel,
    tui,
    size,
    effects,
    render,
    lines,
    screen: () => lines().join("\n"),
    focused: () => lines().find((line) => /^ ?→/.test(line)),
    /** Draws before each key, as Pi does. */
    press(...pressed) {
      for (const key of pressed) {
        render();
        panel.handleInput(key);
      }
      return driver;
    },
    type: (text) => driver.press(...text),
    /** A click on a text, or with `wheelDelta` a turn of the wheel over it. */
    mouse(text, wheelDelta = undefined) {
      const y = lines().findIndex((line) => line.includes(text));
      const type = wheelDelta ? "wheel" : "click";
      return panel.handleMouse({ type, button: "left", x: lines()[y].indexOf(text), y, wheelDelta });
    },
  };
  return driver;
}

export function openPanel(call, options = {}) {
  const world = memoryStore();
  const id = world.ask(call);
  return Object.assign(panelOn(world.store, id, options), {
    world,
    id,
    result: () => world.result(id),
    answers: () => world.result(id)?.answers.map(({ question: _, ...answer }) => answer),
  });
}

// A script's question in the terminal where the script runs.
import { ProcessTerminal, TuiMainScreen } from "@earendil-works/pi-tui";
import type { Settings } from "../../../core/settings.ts";
import type { RequestState, Requests } from "../../../store/requests.ts";
import { type Context, warn } from "../command.ts";
import { takeBindings } from "../interactive/look.ts";
import { commandPanel } from "../interactive/panel.ts";

/** pi-tui draws on `process.stdout`, which is the result's here. Returns the way to undo this. */
function drawOnStderr(): () => void {
  const stdout = Object.getOwnPropertyDescriptor(process, "stdout") as PropertyDescriptor;
  Object.defineProperty(process, "stdout", { configurable: true, value: process.stderr });
  return () => Object.defineProperty(process, "stdout", stdout);
}

/** Shows an open request, and returns the way to give the terminal back. */
export function showPanel({ agentDir, data }: Context, settings: Settings, store: Requests, id: string): () => void {
  const bindings = takeBindings(agentDir);
  const restore = drawOnStderr();
  const tui = new TuiMainScreen(new ProcessTerminal());
  let isShown = true;
  const hide = (): void => {
    if (!isShown) return;
    isShown = false;
    tui.clear();
    tui.renderNow();
    tui.stop();
    restore();
  };
  const panel = commandPanel(
    {
      store,
      tui,
      bindings,
      data,
      settings,
      others: () => 0,
      nextRequest() {},
      putAway() {
        hide();
        warn("Still waiting. Answer with ask-anywhere in another terminal, or press Ctrl+C to give up.");
      },
    },
    store.get(id) as RequestState,
  );
  // An Enter that was typed ahead, or is held down, must not answer.
  panel.willShow({ isByPerson: false });
  store.subscribe(() => isShown && tui.requestRender());
  tui.addChild(panel);
  tui.setFocus(panel);
  tui.start();
  return hide;
}

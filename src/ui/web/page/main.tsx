import "./styles/index.css";
import { render } from "preact";
import { errorText } from "../../../core/text.ts";
import { address, call } from "./state/api.ts";
import { Appearance } from "./state/appearance.ts";
import { listen } from "./state/events.ts";
import { startGuard } from "./state/guard.ts";
import { Page } from "./state/page.ts";
import type { Ended, Snapshot } from "./state/protocol.ts";
import { App } from "./view/app.tsx";
import { Failure, Farewell } from "./view/screens.tsx";

async function start(): Promise<void> {
  const snapshot = await call<Snapshot | Ended>(address("state"));
  if ("ended" in snapshot) {
    new Appearance(snapshot.look, () => {});
    render(<Farewell ending={snapshot.ended} />, document.body);
    return;
  }
  document.title = snapshot.title;
  const page: Page = new Page(snapshot, () => render(<App page={page} />, document.body));
  startGuard();
  listen(page);
  page.start();
}

start().catch((error) => render(<Failure cause={errorText(error)} />, document.body));

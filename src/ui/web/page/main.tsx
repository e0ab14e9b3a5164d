import "./styles/index.css";
import { render } from "preact";
import { InboxApp } from "./inbox/app.tsx";
import { Connection } from "./net/connection.ts";
import { IS_INBOX } from "./net/send.ts";
import { SharedSettings } from "./net/settings.ts";
import { Appearance } from "./state/appearance.ts";
import { RequestView } from "./view/request.tsx";
import { Failure } from "./view/screens.tsx";

const settings = new SharedSettings();
const appearance = new Appearance(settings);

async function start(): Promise<void> {
  const connection = await Connection.load(settings);
  document.title = connection.title;
  render(<RequestView connection={connection} appearance={appearance} />, document.body);
}

if (IS_INBOX) render(<InboxApp settings={settings} appearance={appearance} />, document.body);
else start().catch((error) => render(<Failure error={error} />, document.body));

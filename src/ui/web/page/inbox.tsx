// The page of `ask-anywhere serve`.
import "./styles/index.css";
import "./styles/inbox.css";
import { render } from "preact";
import { InboxApp } from "./inbox/app.tsx";
import { SharedSettings } from "./net/settings.ts";
import { removeOldStashes } from "./net/stash.ts";
import { Appearance } from "./state/appearance.ts";

removeOldStashes();
const settings = new SharedSettings();
render(<InboxApp settings={settings} appearance={new Appearance(settings)} />, document.body);

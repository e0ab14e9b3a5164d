import "./styles/index.css";
import { type JSX, render } from "preact";
import { InboxApp } from "./inbox/app.tsx";
import { Connection } from "./net/connection.ts";
import { IS_INBOX } from "./net/send.ts";
import { SharedSettings } from "./net/settings.ts";
import { Appearance } from "./state/appearance.ts";
import { RequestView } from "./view/request.tsx";
import { Failure } from "./view/screens.tsx";

const settings = new SharedSettings();

function windowView(): JSX.Element {
  try {
    const connection = Connection.from(settings, JSON.parse(document.getElementById("first")?.textContent ?? ""));
    document.title = connection.title;
    return <RequestView connection={connection} appearance={new Appearance(settings)} />;
  } catch (error) {
    new Appearance(settings);
    return <Failure error={error} />;
  }
}

render(IS_INBOX ? <InboxApp settings={settings} appearance={new Appearance(settings)} /> : windowView(), document.body);

// The window's page: one request, whose first update is in the page itself.
import "./styles/index.css";
import { render } from "preact";
import { PageConnection } from "./net/connection.ts";
import { SharedSettings } from "./net/settings.ts";
import { removeOldStashes } from "./net/stash.ts";
import { Appearance } from "./state/appearance.ts";
import { Page } from "./state/page.ts";
import { RequestView } from "./view/request.tsx";
import { Failure } from "./view/screens.tsx";

const first = JSON.parse(document.getElementById("first")?.textContent ?? "");
const settings = new SharedSettings();
settings.receive(first.settings);
removeOldStashes();
const appearance = new Appearance(settings);

try {
  const connection = PageConnection.from(settings, first);
  document.title = connection.title;
  render(<RequestView page={new Page(connection, appearance)} />, document.body);
} catch (error) {
  render(<Failure error={error} />, document.body);
}

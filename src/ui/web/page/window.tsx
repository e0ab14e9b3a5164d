// The window's page: one request, whose first update is in the page itself.
import "./styles/index.css";
import { render } from "preact";
import { Connection } from "./net/connection.ts";
import { SharedSettings } from "./net/settings.ts";
import { Appearance } from "./state/appearance.ts";
import { RequestView } from "./view/request.tsx";
import { Failure } from "./view/screens.tsx";

const first = JSON.parse(document.getElementById("first")?.textContent ?? "");
const settings = new SharedSettings();
settings.receive(first.settings);
const appearance = new Appearance(settings);

try {
  const connection = Connection.from(settings, first);
  document.title = connection.title;
  render(<RequestView connection={connection} appearance={appearance} />, document.body);
} catch (error) {
  render(<Failure error={error} />, document.body);
}

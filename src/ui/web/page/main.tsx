import "./styles/index.css";
import { render } from "preact";
import { Connection } from "./net/connection.ts";
import { SharedLook } from "./net/look.ts";
import { Appearance } from "./state/appearance.ts";
import { RequestView } from "./view/request.tsx";
import { Failure } from "./view/screens.tsx";

const look = new SharedLook();
const appearance = new Appearance(look);

async function start(): Promise<void> {
  const connection = await Connection.load(look);
  document.title = connection.title;
  render(<RequestView connection={connection} appearance={appearance} />, document.body);
}

start().catch((error) => render(<Failure error={error} />, document.body));

// Runs inline first in the inbox's shell, so that the first round trip to the server overlaps the loading of the page's code.
import { deviceToken, newSender, readFragment, sendEarly } from "./net/send.ts";

const { code, id } = readFragment(location.hash);
if (code !== null) sendEarly("pair", { code });
else if (id && deviceToken.get()) sendEarly("sync", newSender(id));

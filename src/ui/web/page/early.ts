// Runs inline in the shell, so that the first round trip to the server overlaps the loading of the page's code.
import { deviceToken, IS_INBOX, newSender, readFragment, sendEarly } from "./net/send.ts";

const { code, id } = readFragment(location.hash);
if (!IS_INBOX) sendEarly("sync", newSender(undefined));
else if (code !== null) sendEarly("pair", { code });
else if (id && deviceToken.get()) sendEarly("sync", newSender(id));

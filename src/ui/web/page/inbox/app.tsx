// The address's fragment says what shows: a pairing code, a request, the decisions, or the list.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { deviceToken, Unreachable, unpaired } from "../net/api.ts";
import { Gone } from "../net/connection.ts";
import { LiveList } from "../net/list.ts";
import type { SharedSettings } from "../net/settings.ts";
import { stash } from "../net/stash.ts";
import { isForgotten } from "../net/storage.ts";
import type { Appearance } from "../state/appearance.ts";
import { Page } from "../state/page.ts";
import { RequestView } from "../view/request.tsx";
import { Failure, Screen } from "../view/screens.tsx";
import { Decisions } from "./decisions.tsx";
import { List } from "./list.tsx";
import { Pairing } from "./pairing.tsx";
import { Visits } from "./visits.ts";

const RETRY_MS = 1000;

function Opened({ id, visits, onBack }: { id: string; visits: Visits; onBack(): void }): JSX.Element {
  const [loaded, setLoaded] = useState<Page | Error>();
  useLayoutEffect(() => {
    let isWanted = true;
    let result: Page | Error | undefined;
    async function load(): Promise<void> {
      result = await visits.open(id).catch((error: Error) => error);
      if (!isWanted) return;
      if (result instanceof Unreachable) setTimeout(load, RETRY_MS);
      if (result instanceof Page) document.title = result.connection.title;
      setLoaded(result);
    }
    void load();
    return () => {
      isWanted = false;
      if (result instanceof Gone) stash("unsaved", id, undefined);
      if (result instanceof Page && !result.isShowing) visits.forget(id);
    };
  }, []);

  if (loaded instanceof Page) return <RequestView page={loaded} />;
  if (loaded && !(loaded instanceof Unreachable)) return <Failure error={loaded} onBack={onBack} />;
  return (
    <div class="opening">
      <Screen icon="clock" title={loaded ? "Trying to connect" : "Opening…"} onBack={onBack}>
        {loaded && <p>{loaded.message} The question opens when it is back.</p>}
      </Screen>
    </div>
  );
}

export function InboxApp({ settings, appearance }: { settings: SharedSettings; appearance: Appearance }): JSX.Element {
  const [fragment, setFragment] = useState(location.hash);
  const [isPaired, setPaired] = useState(deviceToken.get() !== undefined);
  const [list] = useState(() => new LiveList(settings));
  const [visits] = useState(() => new Visits(settings, appearance, goBack));
  useLayoutEffect(() => {
    unpaired.subscribe(() => {
      document.title = "Inbox";
      setPaired(false);
    });
    addEventListener("hashchange", ({ oldURL }) => {
      // The history's entry remembers whether the browser's own Back leads to the list.
      if (history.state === null) history.replaceState({ isFromList: new URL(oldURL).hash === "" }, "");
      setFragment(location.hash);
    });
  }, []);

  function showList(): void {
    history.replaceState(null, "", "/");
    setFragment("");
  }
  function goBack(): void {
    if (history.state?.isFromList) history.back();
    else showList();
  }
  const place = new URLSearchParams(fragment.slice(1));
  const [code, id] = [place.get("pair"), place.get("request")];

  if (code !== null || !isPaired) {
    const onPaired = (): void => {
      if (code !== null) showList();
      // The reload clears what is still in memory from before the browser was revoked.
      if (isForgotten) location.reload();
      else setPaired(true);
    };
    return <Pairing key={code} code={code} onPaired={onPaired} />;
  }
  if (place.has("decisions")) return <Decisions onBack={goBack} />;
  return id ? <Opened key={id} id={id} visits={visits} onBack={goBack} /> : <List list={list} visits={visits} />;
}

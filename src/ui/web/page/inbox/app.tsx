// The address's fragment says what shows: a pairing code, a request, or the list.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Unpaired, Unreachable } from "../net/api.ts";
import { Connection } from "../net/connection.ts";
import { deviceToken, readFragment } from "../net/send.ts";
import type { SharedSettings } from "../net/settings.ts";
import type { Appearance } from "../state/appearance.ts";
import { RequestView } from "../view/request.tsx";
import { Failure, Screen } from "../view/screens.tsx";
import { List } from "./list.tsx";
import { Pairing } from "./pairing.tsx";

const RETRY_MS = 1000;

interface Props {
  settings: SharedSettings;
  appearance: Appearance;
}

interface OpenedProps extends Props {
  id: string;
  onBack(): void;
  onUnpaired(): void;
}

function Opened({ id, settings, appearance, onBack, onUnpaired }: OpenedProps): JSX.Element | null {
  const [loaded, setLoaded] = useState<Connection | Error>();
  useLayoutEffect(() => {
    let isWanted = true;
    async function load(): Promise<void> {
      const result = await Connection.load(settings, id).catch((error: Error) => error);
      if (!isWanted) return;
      if (result instanceof Unpaired) return onUnpaired();
      if (result instanceof Unreachable) setTimeout(load, RETRY_MS);
      if (result instanceof Connection) document.title = result.title;
      setLoaded(result);
    }
    void load();
    return () => {
      isWanted = false;
    };
  }, []);

  if (loaded instanceof Connection) return <RequestView connection={loaded} appearance={appearance} onBack={onBack} />;
  if (!(loaded instanceof Unreachable)) return loaded ? <Failure error={loaded} onBack={onBack} /> : null;
  return (
    <Screen icon="clock" title="Trying to connect" onBack={onBack}>
      <p>{loaded.message} The question opens when it is back.</p>
    </Screen>
  );
}

export function InboxApp({ settings, appearance }: Props): JSX.Element {
  const [fragment, setFragment] = useState(location.hash);
  const [isPaired, setPaired] = useState(deviceToken.get() !== undefined);
  useLayoutEffect(() => {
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
  const { code, id } = readFragment(fragment);
  const onUnpaired = (): void => setPaired(false);

  if (code !== null || !isPaired) {
    const onPaired = (): void => {
      setPaired(true);
      if (code !== null) showList();
    };
    return <Pairing key={code} code={code} onPaired={onPaired} />;
  }
  if (!id) return <List settings={settings} onUnpaired={onUnpaired} />;
  const onBack = (): void => (history.state?.isFromList ? history.back() : showList());
  return (
    <Opened key={id} id={id} settings={settings} appearance={appearance} onBack={onBack} onUnpaired={onUnpaired} />
  );
}

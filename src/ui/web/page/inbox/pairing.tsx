// Pairs this browser: with the link's code, or with one that is typed, as an app on the home screen needs.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { errorText } from "../../../../core/text.ts";
import { pair } from "../net/api.ts";
import { Screen } from "../view/screens.tsx";

export function Pairing({ code, onPaired }: { code: string | null; onPaired(): void }): JSX.Element {
  const [typed, setTyped] = useState(code ?? "");
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(code !== null);

  async function send(): Promise<void> {
    setBusy(true);
    try {
      await pair(typed.replace(/^.*#pair=/s, ""));
      onPaired();
    } catch (cause) {
      setError(errorText(cause));
      setBusy(false);
    }
  }
  useLayoutEffect(() => {
    if (code !== null) void send();
  }, []);

  if (isBusy && code !== null && !error) return <Screen icon="lock" title="Pairing…" />;
  return (
    <Screen icon="lock" title="Pair this browser">
      <p>
        On the agent's machine, run <code>ask-anywhere pair</code>. Scan its QR code, or enter its code here.
      </p>
      <form
        class="pairing"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isBusy) void send();
        }}
      >
        <input
          aria-label="Pairing code"
          placeholder="XXXX-XXXX-XXXX"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          required
          maxLength={200}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Pair
        </button>
      </form>
      {error && (
        <div class="error" role="alert">
          {error}
        </div>
      )}
    </Screen>
  );
}

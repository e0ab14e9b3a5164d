// What is shown when there is no question to show.
import type { JSX } from "preact";
import type { Ending } from "../state/protocol.ts";
import { Icon } from "./icons.tsx";

const ENDINGS: Record<Ending, string> = {
  answered: "Answer sent",
  skipped: "Skipped",
  cancelled: "Cancelled",
  clarify: "Your question was sent",
  assumed: "The model went on with its guess",
  withdrawn: "The model took this question back",
  handed: "This question was handed to another session",
  gone: "This question is no longer open",
};

export function Farewell({ ending }: { ending: Ending }): JSX.Element {
  return (
    <main class="screen">
      <span class="screen-mark">
        <Icon name={ending === "answered" || ending === "clarify" ? "check" : "minus"} />
      </span>
      <h1>{ENDINGS[ending]}</h1>
      <p role="status">You can close this page.</p>
    </main>
  );
}

export function Failure({ cause }: { cause: string }): JSX.Element {
  return (
    <main class="screen">
      <span class="screen-mark">
        <Icon name="close" />
      </span>
      <h1>This question could not be shown here</h1>
      <p role="alert">{cause}</p>
      <p>You can still answer it in the terminal, where your draft is kept.</p>
    </main>
  );
}

import type { AutocompleteProvider } from "@earendil-works/pi-tui";

/** Tells whether a text is one of the host's slash commands. Its completions of "/" list them all, built-in ones too. */
export function commandTest(completions: AutocompleteProvider | undefined): (text: string) => boolean {
  let names = new Set<string>();
  completions?.getSuggestions(["/"], 0, 1, { signal: new AbortController().signal }).then(
    (found) => {
      names = new Set(found?.items.map(({ value }) => value.replace(/^\//, "")));
    },
    () => {},
  );
  return (text) => names.has(/^\/(\S+)/.exec(text.slice(0, 200))?.[1] ?? "");
}

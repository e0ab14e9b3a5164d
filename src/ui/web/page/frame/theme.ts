/** What the page tells the visual's frame. Nothing goes the other way. */
export interface FrameTheme {
  dark: boolean;
  zoom: number;
  animate: boolean;
  variables: Record<string, string>;
}

/** The shadcn/ui tokens. Colours are bare HSL triples, for `hsl(var(--primary))`. */
export const TOKENS = [
  ...["card", "popover", "primary", "secondary", "muted", "accent", "destructive"].flatMap((name) => [
    name,
    `${name}-foreground`,
  ]),
  ...[1, 2, 3, 4, 5].map((number) => `chart-${number}`),
  ..."background foreground border input ring radius success font-sans font-mono".split(" "),
].map((name) => `--${name}`);

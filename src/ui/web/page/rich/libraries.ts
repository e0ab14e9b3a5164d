import { assetAddress } from "../net/api.ts";

interface Libraries {
  highlight: typeof import("./highlight.ts");
  mermaid: typeof import("./mermaid.ts");
}

/** Code that is too large to come with the page. */
export function loadLibrary<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  // Our part imports Mermaid itself, which would otherwise be asked for only once that has arrived.
  if (name === "mermaid") import(assetAddress("mermaid/mermaid.js")).catch(() => {});
  return import(assetAddress(`rich/${name}.js`));
}

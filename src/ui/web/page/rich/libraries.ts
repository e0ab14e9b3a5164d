import { assetAddress } from "../net/api.ts";

interface Libraries {
  highlight: typeof import("./highlight.ts");
  mermaid: typeof import("./mermaid.ts");
}

/** Code that is too large to come with the page. */
export async function loadLibrary<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  return import(await assetAddress(`rich/${name}.js`)).catch(() => {
    // A browser remembers that a module failed.
    throw new Error("Its code did not load. Reload the page.");
  });
}

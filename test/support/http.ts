// Speaks to a page's server on loopback, with whatever headers a test chooses.
import { once } from "node:events";
import { request } from "node:http";
import { diffDrafts } from "../../src/core/patch.ts";

const encode = (body) => (typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));

/** `address` is the page's own. `usual` are headers for every request. */
export function httpClient(address, usual = {}) {
  const { port, origin, pathname } = new URL(address);
  /** Starts a request. A header that is null is left out, and a path from the root has no prefix added. */
  function start(method, path, headers = {}) {
    const all = Object.entries({ origin, ...usual, ...headers }).filter(([, value]) => value !== null);
    const target = path.startsWith("/") ? path : pathname + path;
    return request({ host: "127.0.0.1", port, method, path: target, headers: Object.fromEntries(all), agent: false });
  }
  async function reply(sent) {
    const [response] = await once(sent, "response");
    const bytes = Buffer.concat(await response.toArray());
    sent.on("error", () => {}).destroy();
    const { statusCode: status, headers } = response;
    const isJson = headers["content-type"] === "application/json" && !headers["content-encoding"];
    return { status, headers, bytes, text: bytes.toString(), json: isJson ? JSON.parse(bytes.toString()) : undefined };
  }
  const post = (path, body = {}, headers = {}) => reply(start("POST", path, headers).end(encode(body)));
  return {
    port,
    start,
    reply,
    post,
    get: (path, headers = {}) => reply(start("GET", path, headers).end()),
    /** Loads a request as a page does. `save` and `submit` start from the draft that was loaded. */
    async load(id = undefined, client = "c") {
      const first = (await post("sync", { id, client })).json;
      const { version, tag } = first;
      return {
        ...first,
        save: (draft, n = 1) =>
          post("sync", { id, client, version, save: { n, patch: diffDrafts(first.draft, draft) } }),
        submit: (draft, intent = "send") => post("submit", { id, client, intent, draft }),
        /** Resolves when something has changed. */
        watch: () => post("sync", { id, client, version, seen: tag }),
      };
    },
  };
}

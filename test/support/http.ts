// Speaks to a page's server on loopback, with whatever headers a test chooses.
import { once } from "node:events";
import { request } from "node:http";
import { WebSocket } from "ws";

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
    /** Opens the socket that tells of changes. Resolves to it, or to the status of the refusal. */
    listen(id = "", headers = {}) {
      const { authorization, ...rest } = { origin, ...usual, ...headers } as Record<string, string>;
      const sent = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
      const token = authorization?.slice("Bearer ".length) || [];
      const socket = new WebSocket(`ws://127.0.0.1:${port}${pathname}changes?id=${id}`, token, { headers: sent });
      return new Promise<WebSocket & number>((resolve) => {
        socket.on("open", () => resolve(socket as never)).on("error", () => {});
        socket.on("unexpected-response", (sent, { statusCode }) => {
          sent.destroy();
          resolve(statusCode as never);
        });
      });
    },
    /** Loads a request as a page does. `sync` and `submit` start from the draft that was loaded. */
    async load(id = undefined) {
      const first = (await post("sync", { id })).json;
      const sync = (save = undefined) => post("sync", { id, version: first.version, save });
      return {
        ...first,
        sync,
        async submit(draft, intent = "send") {
          await sync(draft);
          return post("submit", { id, intent, draft });
        },
      };
    },
  };
}

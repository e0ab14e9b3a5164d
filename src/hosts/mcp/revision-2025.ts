// MCP up to 2025-11-25: the client introduces itself once, and the server may send it requests at any time.
import { ProtocolError, type Server } from "@modelcontextprotocol/server";
import type { Revision } from "./revision.ts";

/** The longest time that a timer takes. The SDK would give up on a request after a minute. */
const NO_TIMEOUT = 2 ** 31 - 1;

export function revision2025(server: Server): Revision {
  /** Resolves on any reply, an error too. Rejects if the client goes first. */
  const ping = (): Promise<unknown> =>
    server.request({ method: "ping" }, { timeout: NO_TIMEOUT }).catch((error) => {
      if (!(error instanceof ProtocolError)) throw error;
    });
  let isFirstForm = true;
  return {
    clientOf: () => ({ info: server.getClientVersion(), capabilities: server.getClientCapabilities() }),
    elicit(params, signal) {
      // Clients on version 1 of the SDK ignore the cancellation of request 0, so a form must not get that id.
      if (isFirstForm) ping().catch(() => {});
      isFirstForm = false;
      return server.request({ method: "elicitation/create", params }, { signal, timeout: NO_TIMEOUT });
    },
    async serve({ args, handover, progress, run }) {
      const result = await run(args, { ...handover, progress });
      // A client that closes as soon as it has the result answers only a ping that comes before it.
      let wasReading = false;
      ping().then(
        () => (wasReading = true),
        () => {},
      );
      // A client reads in order, so its reply to a ping shows that it has read the result before it, and a
      // cancellation that crossed the result comes before that reply.
      handover.send(ping, () => wasReading);
      return result;
    },
  };
}

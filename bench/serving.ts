// The built command, serving one inbox.
import { fork } from "node:child_process";
import { once } from "node:events";
import { Pairing } from "../src/inbox/page/pairing.ts";
import { httpClient } from "../test/support/http.ts";
import { BIN, until } from "../test/support/sandbox.ts";

/** Runs `measure` while `serve` runs, with a paired client. `firstOpen` waits for a request, and gives its id. */
export async function withServe({ agentDir, data, execArgv = [] }, measure) {
  const env = { PATH: process.env.PATH, PI_CODING_AGENT_DIR: agentDir };
  const child = fork(BIN, ["serve", "--port", "0"], { env, execArgv, silent: true });
  child.stderr.pipe(process.stderr);
  try {
    const [address] = /http:\S+/.exec(String((await once(child.stdout, "data"))[0]));
    const pairing = new Pairing(data);
    const client = httpClient(address, { authorization: `Bearer ${pairing.addDevice("").token}` });
    const firstOpen = async () =>
      (await until(async () => (await client.post("list")).json.entries.find(({ end }) => !end))).id;
    return await measure({ address, pairing, client, firstOpen, pid: child.pid });
  } finally {
    child.kill();
    await once(child, "close");
  }
}

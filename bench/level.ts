// Stops of every kind through one `serve` and one link: whether memory, descriptors, processes and files stay level.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { withAnswer } from "../src/core/draft.ts";
import { ACKNOWLEDGEMENT_MS } from "../src/inbox/sweep.ts";
import { writeLinks } from "../src/links/stored.ts";
import { BIN, until } from "../test/support/sandbox.ts";
import { repeat } from "./figure.ts";
import { withAsker } from "./inbox.ts";
import { withServe } from "./serving.ts";

const STOPS = 1000;

/** Node's options for a process that writes its memory in use to `file` when it gets SIGUSR2. */
function probed(file) {
  const probe = `import { renameSync, writeFileSync } from "node:fs";
    process.on("SIGUSR2", () => {
      gc(); gc();
      const { heapUsed, external } = process.memoryUsage();
      writeFileSync("${file}.new", String((heapUsed + external) / 1e6));
      renameSync("${file}.new", "${file}");
    });`;
  return ["--expose-gc", "--import", `data:text/javascript,${encodeURIComponent(probe)}`];
}

async function usedBy(pid, file) {
  process.kill(pid, "SIGUSR2");
  await until(() => existsSync(file));
  const memory = Number(readFileSync(file, "utf8"));
  rmSync(file);
  return { memory, descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

function filesIn({ data }) {
  return readdirSync(data, { recursive: true, withFileTypes: true }).filter((each) => each.isFile()).length;
}

async function answer({ client, firstOpen }, asker, number) {
  const status = asker.order("stop", number);
  const page = await client.load(await firstOpen());
  const { kind } = page.intro.form;
  const [intent, wanted] = kind === "notice" ? ["cancel", "cancelled"] : ["send", "answered"];
  const entry = kind === "reply" ? { text: "Keep it" } : { picks: [0], state: "confirmed" };
  const { json } = await page.submit(withAnswer(page.draft, 0, entry), intent);
  if (json.state !== "sent" || (await status) !== wanted) throw new Error(`Stop ${number}: ${JSON.stringify(json)}`);
}

async function measure(near, far) {
  const [here, there] = [near, far].map(({ agentDir }) => join(agentDir, "memory"));
  const command = ["env", `PI_CODING_AGENT_DIR=${far.agentDir}`, process.execPath, ...probed(there), BIN];
  writeLinks(near.data, [{ name: "box", command, cwd: far.agentDir }]);
  return withServe({ ...near, execArgv: probed(here) }, (served) =>
    repeat(3, async (round) => {
      // Four kinds in turn, first on the far side and then here.
      await repeat(STOPS, async (count) => {
        // An ending stays until its viewer has surely read it, and the next stop then sweeps it away.
        if (count === STOPS - 8) await pause(ACKNOWLEDGEMENT_MS + 1000);
        await answer(served, count % 8 < 4 ? far : near, round * STOPS + count);
      });
      const children = execFileSync("pgrep", ["-P", String(served.pid)], { encoding: "utf8" })
        .trim()
        .split("\n");
      const [serve, link] = [await usedBy(served.pid, here), await usedBy(Number(children[0]), there)];
      return {
        "Memory of `serve` after a collection, in MB": serve.memory,
        "Memory of the link's far side, in MB": link.memory,
        "Descriptors of `serve`": serve.descriptors,
        "Descriptors of the far side": link.descriptors,
        "Processes that `serve` has started": children.length,
        "Files in our folders on both sides": filesIn(near) + filesIn(far),
      };
    }),
  );
}

export async function levelFigures() {
  const rounds = await withAsker((near) => withAsker((far) => measure(near, far)));
  return Object.keys(rounds[0]).map((what) => {
    const values = rounds.map((round) => round[what]);
    return {
      what: `${what}, after 1,000, 2,000 and 3,000 stops`,
      value: values.map((value) => Number(value.toFixed(1))).join(", "),
      target: "within 1",
      met: values[2] <= values[0] + 1,
    };
  });
}

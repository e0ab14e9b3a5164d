// Shows a page that this server knows its token, before the page sends it.
import { hash } from "node:crypto";
import { ChallengeSchema, type Proof } from "../protocol.ts";
import type { HttpCall } from "./http-call.ts";

/** `tokenHashes` has the SHA-256 of each token, in hex. */
export async function prove(call: HttpCall, tokenHashes: string[]): Promise<void> {
  const { nonce, name } = await call.message(ChallengeSchema, 1024);
  const known = tokenHashes.find((each) => hash("sha256", `page ${nonce} ${each}`) === name);
  const reply: Proof = { proof: known ? hash("sha256", `server ${nonce} ${known}`) : null };
  await call.reply(reply);
}

// Where the inbox's page was last served, so that a notification can open it. The address holds no token.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { PRIVATE_FOLDER, readStored, replaceFile } from "../files.ts";

const FILE = "address.json";
const AddressSchema = v.object({ v: v.literal(1), url: v.pipe(v.string(), v.url()) });

export function savePageAddress(data: string, url: string): void {
  mkdirSync(data, { recursive: true, mode: PRIVATE_FOLDER });
  replaceFile(join(data, FILE), JSON.stringify({ v: 1, url }));
}

/** The page, opened at one request if `id` is given. Undefined if it has never been served. */
export function pageAddress(data: string, id?: string): string | undefined {
  const address = readStored(AddressSchema, join(data, FILE));
  return address && URL.parse(id ? `#request=${id}` : "", address.url)?.href;
}

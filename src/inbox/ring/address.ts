// Where the inbox's page was last served, so that a notification can open it. The address holds no token.

import { join } from "node:path";
import * as v from "valibot";
import { readStored, writeStored } from "../../system/files.ts";

const FILE = "address.json";
const AddressSchema = v.object({ v: v.literal(1), url: v.pipe(v.string(), v.url()) });

export function savePageAddress(data: string, url: string): void {
  writeStored(join(data, FILE), { v: 1, url });
}

/** The page, opened at one request if `id` is given. Undefined if it has never been served. */
export function pageAddress(data: string, id?: string): string | undefined {
  const address = readStored(AddressSchema, join(data, FILE));
  return address && URL.parse(id ? `#request=${id}` : "", address.url)?.href;
}

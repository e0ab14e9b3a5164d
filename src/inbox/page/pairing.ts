// Pairing codes and paired browsers. Each is one private file named by its hash, so that `serve`, `pair` and `devices`
// need no lock, and removing the file is the whole of using a code or revoking a device.

import { hash, randomBytes, randomInt } from "node:crypto";
import { rmSync, statSync, unlinkSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { attempt } from "../../core/attempt.ts";
import { CleanText } from "../../core/types.ts";
import { pathsIn, readIfThere, readStored, writeStored } from "../../system/files.ts";

const CODE_MS = 5 * 60 * 1000;
/** Without I, L, O and U, which are read as others. Twelve of these are 60 bits. */
const CODE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const USE_PRECISION_MS = 10_000;
const PLATFORMS = {
  iphone: /iPhone/,
  ipad: /iPad/,
  android: /Android/,
  mac: /Mac/,
  windows: /Windows/,
  linux: /Linux/,
};

const CodeSchema = v.object({ v: v.literal(1), expiresAt: v.number() });
const DeviceSchema = v.object({ v: v.literal(1), name: CleanText, pairedAt: CleanText });

export interface Device {
  name: string;
  pairedAt: string;
  /** The file's time of change, which can be set without bringing a revoked file back. */
  usedAt: string;
  path: string;
}

/** Throws if the file cannot be read just now, since a browser that is told it is unknown forgets all that it has. */
function readDevice(path: string): Device | undefined {
  const bytes = readIfThere(path);
  const device = bytes && attempt(() => v.parse(DeviceSchema, JSON.parse(bytes.toString())));
  const usedAt = statSync(path, { throwIfNoEntry: false })?.mtime.toISOString();
  return device && usedAt ? { name: device.name, pairedAt: device.pairedAt, usedAt, path } : undefined;
}

/** A code as it was issued, however it was typed. */
function foldCode(typed: string): string {
  return typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, "")
    .replace(/O/g, "0")
    .replace(/[IL]/g, "1");
}

export class Pairing {
  readonly #data: string;

  /** `data` is our folder in the agent directory. */
  constructor(data: string) {
    this.#data = data;
  }

  /** As "K7QM-2XPD-9RTF". */
  newCode(): string {
    for (const path of this.#paths("codes")) {
      if ((readStored(CodeSchema, path)?.expiresAt ?? 0) < Date.now()) rmSync(path, { force: true });
    }
    const code = Array.from({ length: 12 }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
    this.#write("codes", code, { expiresAt: Date.now() + CODE_MS });
    return code.replace(/.{4}(?!$)/g, "$&-");
  }

  claim(typed: string): boolean {
    const path = this.#pathOf("codes", foldCode(typed));
    const code = readStored(CodeSchema, path);
    if (!code) return false;
    return (
      attempt(() => {
        // Of two browsers that come at once, only one removes the file.
        unlinkSync(path);
        return Date.now() <= code.expiresAt;
      }) ?? false
    );
  }

  addDevice(userAgent: string): { name: string; token: string } {
    const platform = Object.entries(PLATFORMS).find(([, pattern]) => pattern.test(userAgent))?.[0] ?? "browser";
    const taken = new Set(this.devices().map(({ name }) => name));
    let name = platform;
    for (let count = 2; taken.has(name); count++) name = `${platform}-${count}`;
    const token = randomBytes(32).toString("base64url");
    this.#write("devices", token, { name, pairedAt: new Date().toISOString() });
    return { name, token };
  }

  /** The name of the device that has this token. Counts as a use. */
  deviceOf(token: string): string | undefined {
    const device = readDevice(this.#pathOf("devices", token));
    const now = new Date();
    if (device && now.getTime() - Date.parse(device.usedAt) > USE_PRECISION_MS)
      attempt(() => utimesSync(device.path, now, now));
    return device?.name;
  }

  /** The SHA-256 of each device's token, in hex. */
  tokenHashes(): string[] {
    return this.#paths("devices").map((path) => basename(path, ".json"));
  }

  /** Oldest first. */
  devices(): Device[] {
    const devices = this.#paths("devices").flatMap((path) => readDevice(path) ?? []);
    return devices.sort((a, b) => a.pairedAt.localeCompare(b.pairedAt));
  }

  revoke({ path }: Device): void {
    rmSync(path, { force: true });
  }

  #paths(kind: "codes" | "devices"): string[] {
    return pathsIn(join(this.#data, kind), ".json");
  }

  #pathOf(kind: "codes" | "devices", secret: string): string {
    return join(this.#data, kind, `${hash("sha256", secret)}.json`);
  }

  #write(kind: "codes" | "devices", secret: string, fields: object): void {
    writeStored(this.#pathOf(kind, secret), { v: 1, ...fields });
  }
}

// The browser's local storage. Where it is denied or full, a value lasts as long as the page.
import { attempt } from "../../../../core/attempt.ts";

interface Stored<Value> {
  get(): Value | undefined;
  /** Undefined removes it. */
  set(value: Value | undefined): void;
}

const PREFIX = "ask-anywhere 1 ";

export let isForgotten = false;

export function stored<Value>(name: string): Stored<Value> {
  const key = PREFIX + name;
  let unwritten: Value | undefined;
  return {
    get: () => unwritten ?? attempt(() => JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined),
    set(value) {
      if (isForgotten && name !== "token") return;
      unwritten = value;
      attempt(() => {
        if (value === undefined) localStorage.removeItem(key);
        else localStorage.setItem(key, JSON.stringify(value));
        unwritten = undefined;
      });
    },
  };
}

export function storedNames(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/** Removes all that is stored, and stores nothing more but a new token until the page is loaded again. */
export function forgetAll(): void {
  for (const name of storedNames()) stored(name).set(undefined);
  isForgotten = true;
}

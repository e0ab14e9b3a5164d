export const IS_NATIVE = new URLSearchParams(location.search).has("native");
export const IS_MAC = /^(Mac|iP)/.test(navigator.platform);
export const UNREACHABLE = "Pi cannot be reached.";

/** The most that a browser goes on sending for a page that has closed is 64 KB, for all requests together. */
const KEEPALIVE_LENGTH = 4000;

export function address(path: string, query?: Record<string, string | number>): string {
  const parameters = Object.entries(query ?? {}).map(([name, value]) => [name, String(value)]);
  return `${location.pathname}${path}${query ? `?${new URLSearchParams(parameters)}` : ""}`;
}

/** Rejects with a message for the person. */
export async function call<Reply>(url: string, init?: RequestInit): Promise<Reply> {
  const response = await fetch(url, init).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function post<Reply>(url: string, message: object = {}): Promise<Reply> {
  const body = JSON.stringify(message);
  return call(url, { method: "POST", body, keepalive: body.length < KEEPALIVE_LENGTH });
}

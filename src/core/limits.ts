export const MAX_QUESTIONS = 50;
export const MAX_OPTIONS = 5000;
export const MAX_CALL_BYTES = 2 * 1024 * 1024;
export const MAX_ANSWER_BYTES = 1024 * 1024;
export const MAX_IMAGE_BYTES = 20 * 1024 * 1024;
/** Pictures in one result. */
export const MAX_IMAGES = 10;
/** How long a request that has just come up ignores the keys that would end it. */
export const GUARD_MS = 300;

/** Whether `text` takes more than `bytes` in UTF-8. Its length settles most cases without encoding it. */
export function exceeds(text: string, bytes: number): boolean {
  return text.length > bytes || (text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes);
}

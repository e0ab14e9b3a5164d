/** A fenced block that nothing in `code` can close. */
export function fence(code: string, language = ""): string {
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const ticks = "`".repeat(longest + 1);
  return `${ticks}${language}\n${code}\n${ticks}`;
}

/** The marks of a line that opens or closes a fenced block, and what follows them. */
export function readFence(line: string): { marks: string; info: string } | undefined {
  const text = line.trim();
  const marks = /^(?:`{3,}|~{3,})/.exec(text)?.[0];
  if (!marks) return undefined;
  const info = text.slice(marks.length).trim();
  return info.includes(marks.charAt(0)) ? undefined : { marks, info };
}

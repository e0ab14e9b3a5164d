/**
 * A listener for a stream's text, which calls `onLine` with each whole line. Only "\n" ends one: Node's `readline` also
 * splits at U+2028 and U+2029, which JSON leaves as they are.
 */
export function byLine(onLine: (line: string) => void): (chunk: string) => void {
  let rest = "";
  return (chunk) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) onLine(line);
  };
}

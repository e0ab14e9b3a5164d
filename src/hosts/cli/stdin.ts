/** All of stdin as text. It stops reading, and throws, once there are more than `bytes`. */
export async function readStdin(what: string, bytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > bytes) throw new Error(`The ${what} is over the limit of ${bytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new Error(`The ${what} is not UTF-8 text.`);
  }
}

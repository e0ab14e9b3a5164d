/** The path in a context of the form "@PATH": the whole context, on one line, with a dot or a slash in it. */
export function referencedPath(context: string | undefined): string | undefined {
  const text = context?.trim() ?? "";
  if (!text.startsWith("@") || text.includes("\n") || !/[./\\]/.test(text)) return undefined;
  return text.slice(1).replace(/^(["'`])(.+)\1$/, "$2");
}

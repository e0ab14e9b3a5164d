import hljs from "highlight.js/lib/common";

export interface Token {
  text: string;
  className: string;
}

/** The coloured pieces of each line. There are none for a language that is not known. */
export function highlight(code: string, language: string): Token[][] {
  if (!hljs.getLanguage(language)) return [];
  const template = document.createElement("template");
  template.innerHTML = hljs.highlight(code, { language }).value;
  const lines: Token[][] = [[]];
  const walker = document.createTreeWalker(template.content, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const className = node.parentElement?.className ?? "";
    (node.textContent ?? "").split("\n").forEach((text, index) => {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ text, className });
    });
  }
  return lines;
}

import hljs from "highlight.js/lib/common";

export function highlight(code: HTMLElement, language: string): void {
  if (hljs.getLanguage(language)) code.innerHTML = hljs.highlight(code.textContent ?? "", { language }).value;
}

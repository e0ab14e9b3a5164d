// The model's Markdown as sanitised elements. Highlighting and diagrams follow when their chunks arrive.
import DOMPurify, { type Config } from "dompurify";
import { Marked } from "marked";
import { errorText } from "../../../../core/text.ts";
import { sourceWithError } from "./fallback.ts";

const TAGS =
  `a b blockquote br code dd del details dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p pre s strong sub
  summary sup table tbody td th thead tr u ul`.split(/\s+/);
const ATTRIBUTES = ["href", "src", "alt", "title", "align", "start", "open", "colspan", "rowspan", "data-language"];
const LINK = /^(?:https?:|mailto:)/i;
/** Longer code stays plain, since highlighting it would hold up the keyboard. */
const MAX_HIGHLIGHTED = 100_000;

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const marked = new Marked({
  renderer: {
    // A tag that would be dropped is likelier to be text, as in List<T>.
    html: ({ text }) => text.replace(/<\/?(\w*)/g, (tag, name) => (TAGS.includes(name) ? tag : escaped(tag))),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    code: ({ text, lang = "" }) =>
      `<pre><code data-language="${escaped(lang.split(/\s/)[0]?.toLowerCase() ?? "")}">${escaped(text)}</code></pre>`,
  },
});

function sanitised(markup: string, allowed: Config): DocumentFragment {
  return DOMPurify.sanitize(markup, { ...allowed, RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
}

/** Nothing is fetched for the model: a picture that is not embedded becomes a link to it. */
function tidyReferences(content: DocumentFragment): void {
  for (const image of content.querySelectorAll("img")) {
    const source = image.getAttribute("src") ?? "";
    if (source.startsWith("data:image/")) continue;
    const link = content.ownerDocument.createElement("a");
    image.replaceWith(Object.assign(link, { href: source, textContent: image.alt || source }));
  }
  for (const link of content.querySelectorAll("a")) {
    if (LINK.test(link.getAttribute("href") ?? "")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else link.replaceWith(...link.childNodes);
  }
}

function colourDiff(code: HTMLElement): void {
  const lines = (code.textContent ?? "").split("\n");
  const isFileHeader = (index: number): boolean =>
    !!lines[index]?.startsWith("--- ") && !!lines[index + 1]?.startsWith("+++ ");
  code.className = "diff";
  code.replaceChildren();
  lines.forEach((line, index) => {
    const isMeta = /^(?:@@|diff |index )/.test(line) || isFileHeader(index) || isFileHeader(index - 1);
    const className = isMeta ? "meta" : line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "";
    code.append(Object.assign(document.createElement("span"), { className, textContent: `${line}\n` }));
  });
}

async function drawDiagram(block: HTMLElement, dark: boolean): Promise<void> {
  const source = block.textContent ?? "";
  const figure = Object.assign(document.createElement("div"), { className: "diagram loading", tabIndex: 0 });
  block.replaceWith(figure);
  try {
    const { diagramSvg } = await import("./mermaid.ts");
    const drawing = sanitised(await diagramSvg(source, dark), { USE_PROFILES: { svg: true, svgFilters: true } });
    tidyDiagram(drawing);
    // A diagram can bring style rules of its own, which the shadow root keeps off the page.
    figure.appendChild(document.createElement("div")).attachShadow({ mode: "open" }).append(drawing);
    figure.classList.remove("loading");
  } catch (error) {
    figure.replaceWith(sourceWithError(source, `This diagram could not be drawn: ${errorText(error)}`));
  }
}

/** Sizes the drawing in rem, so that it follows the zoom, and lets it shrink only as far as it stays readable. */
function tidyDiagram(drawing: DocumentFragment): void {
  const svg = drawing.querySelector("svg");
  if (!svg) throw new Error("Mermaid drew nothing.");
  const width = svg.viewBox.baseVal.width / 16;
  Object.assign(svg.style, {
    display: "block",
    margin: "auto",
    maxWidth: `${width}rem`,
    minWidth: `${width * 0.6}rem`,
  });
  if (!svg.hasAttribute("aria-labelledby")) {
    const words = [...svg.querySelectorAll("text")].map((text) => text.textContent);
    svg.setAttribute("aria-label", `Diagram: ${words.join(", ")}`);
  }
  for (const link of svg.querySelectorAll("a")) link.replaceWith(...link.childNodes);
}

export function drawMarkdown(target: HTMLElement, source: string, dark: boolean): void {
  const content = sanitised(marked.parse(source, { async: false }), {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: ATTRIBUTES,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
  });
  tidyReferences(content);
  target.replaceChildren(content);
  for (const block of target.querySelectorAll<HTMLElement>("pre, table")) block.tabIndex = 0;
  for (const code of target.querySelectorAll<HTMLElement>("pre > code[data-language]")) {
    const { language = "" } = code.dataset;
    if (language === "mermaid") drawDiagram(code.parentElement as HTMLElement, dark);
    else if (language === "diff" || language === "patch") colourDiff(code);
    else if (language && (code.textContent ?? "").length <= MAX_HIGHLIGHTED) {
      // Code reads well enough without colours if their chunk cannot be loaded.
      import("./highlight.ts").then(({ highlight }) => highlight(code, language)).catch(() => {});
    }
  }
}

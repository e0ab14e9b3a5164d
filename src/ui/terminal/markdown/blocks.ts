// Cuts Markdown into small blocks without parsing it, so that only the part on screen is ever laid out.

export interface Block {
  text: string;
  /** Set, though perhaps empty, for code. */
  language?: string;
  /** Whether it goes on from the block before, with no blank line between. */
  continues?: boolean;
}

const FENCE = /^( {0,3})(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const TABLE_RULE = /^\|? *:?-{2,}/;
/** Prose is cut at the next blank line after this size, and anywhere after four times it. */
const SIZE = 1000;
const LONGEST = SIZE * 4;
/** Laying out a diagram larger than this would stall the keyboard, and no terminal could hold it. */
const LARGEST_DIAGRAM = 6000;

function* shortLines(source: string): Generator<string> {
  for (const line of source.split("\n")) {
    let rest = line;
    while (rest.length > LONGEST) {
      const space = rest.lastIndexOf(" ", LONGEST);
      const cut = space > SIZE ? space + 1 : LONGEST - (/[\udc00-\udfff]/.test(rest.charAt(LONGEST)) ? 1 : 0);
      yield rest.slice(0, cut);
      rest = rest.slice(cut);
    }
    yield rest;
  }
}

export function splitBlocks(source: string): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  let size = 0;
  let continues = false;
  let tableHead: string[] = [];
  let fence: { indent: RegExp; marks: string; language: string } | undefined;
  const close = (goesOn: boolean): void => {
    const text = lines.join("\n");
    if (fence ? lines.length > 0 : text.trim()) blocks.push({ text, language: fence?.language, continues });
    [lines, size, continues] = [[], 0, goesOn];
  };
  for (const line of shortLines(source)) {
    const [, indent = "", marks, language = ""] = FENCE.exec(line.slice(0, 200)) ?? [];
    if (marks && (!fence || (marks.startsWith(fence.marks) && language === ""))) {
      close(false);
      fence = fence
        ? undefined
        : { indent: new RegExp(`^ {0,${indent.length}}`), marks, language: language.toLowerCase() };
      continue;
    }
    if (fence) {
      if (size > (fence.language === "mermaid" ? LARGEST_DIAGRAM : LONGEST)) close(true);
    } else if (line.trim() === "") {
      tableHead = [];
      if (size > SIZE) close(false);
    } else if (size > LONGEST) {
      close(true);
      lines = [...tableHead];
    } else if (TABLE_RULE.test(line) && line.includes("|")) tableHead = [lines.at(-1) ?? "", line];
    lines.push(fence ? line.replace(fence.indent, "") : line);
    size += line.length + 1;
  }
  close(false);
  return blocks;
}

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const PAGES = [".", "docs"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : [])),
);

const proseOf = (page) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

/** The anchors that GitHub makes of a page's headings. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.each(PAGES)("every link in %s leads to a file, and to a heading in it", (page) => {
  const links = [...proseOf(page).matchAll(/(?<=\]\(|\bsrc=")[^)"\s]+/g)].map(([link]) => link);
  const broken = links.filter((link) => {
    if (/^\w+:/.test(link)) return false;
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

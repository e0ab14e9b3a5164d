// What of a page's draft may enter the shared one.
import { clean } from "../../../core/text.ts";
import type { Draft } from "../../../core/types.ts";
import type { RequestState } from "../../../store/requests.ts";
import type { PageFiles } from "./host.ts";

function draftsOf({ request, draft, outcome }: RequestState): Draft[] {
  return [draft, outcome?.replacement, request.before?.offered].filter((each) => each !== undefined);
}

/** A page may name a picture that a page uploaded, or that the request has, and no other file. */
export function isKnownPicture(path: string, item: RequestState, files: PageFiles): boolean {
  const has = ({ answers }: Draft): boolean => answers.some(({ images }) => images.includes(path));
  return files.isKeptPicture(path) || draftsOf(item).some(has);
}

function isKnownSecret(path: string, item: RequestState, files: PageFiles): boolean {
  const has = ({ answers }: Draft): boolean => answers.some(({ secret }) => secret === path);
  return files.isKeptSecret(path) || draftsOf(item).some(has);
}

/** The draft with no text that a terminal would obey, and no file that the page may not name. */
export function admitted(draft: Draft, item: RequestState, files: PageFiles): Draft {
  return JSON.parse(JSON.stringify(draft), (key, value) => {
    if (key === "images") return value.filter((path: string) => isKnownPicture(path, item, files));
    if (key === "secret") return isKnownSecret(value, item, files) ? value : "";
    return typeof value === "string" ? clean(value) : value;
  });
}

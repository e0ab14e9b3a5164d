// Puts parts into files, and takes them out. What the person wrote stays, and so does their change to a part of ours.
import { isDeepStrictEqual as isEqual } from "node:util";
import { isObject } from "../../../../core/json.ts";
import type { JsonEdit } from "../../../shared/json-edit.ts";
import type { EntryPart, FilePart, SetupPart, ValuePart } from "../../../shared/setup.ts";
import type { Files } from "./files.ts";
import { exchangesFor, isStale, namesUs } from "./ours.ts";

/** What a part holds, and what its file has in that place. */
export function contentOf(part: SetupPart): unknown {
  if ("text" in part) return part.text;
  return "entry" in part ? part.entry : part.value;
}

export function placeOf(part: SetupPart): string[] {
  return "at" in part ? part.at : [];
}

export function isSamePlace(a: SetupPart, b: SetupPart): boolean {
  return a.file === b.file && isEqual(placeOf(a), placeOf(b));
}

/** Whether `part` is the declared one, with any content, or a field of it. An entry has no identity but its content. */
export function belongsTo(part: SetupPart, declared: SetupPart): boolean {
  if ("entry" in part || "entry" in declared) return isEqual(part, declared);
  return part.file === declared.file && placeOf(declared).every((key, depth) => placeOf(part)[depth] === key);
}

function fieldsOf({ file, at, value }: ValuePart): ValuePart[] {
  return Object.entries(isObject(value) ? value : {}).map(([key, value]) => ({ file, at: [...at, key], value }));
}

export interface PartChange {
  sign: "+" | "-";
  part: SetupPart;
}

export class Parts {
  /** In the order in which they were made. They hold only our own content, so they can be printed. */
  readonly changes: PartChange[] = [];
  /** Parts of ours that the person has changed, and that stay although they were to go. */
  readonly kept: SetupPart[] = [];
  readonly #files: Files;
  readonly #known: SetupPart[];

  /** `known` is what was put in before. */
  constructor(files: Files, known: SetupPart[]) {
    this.#files = files;
    this.#known = [...known];
  }

  /** What the file has in the part's place: its text, the value, or the whole list. */
  current(part: SetupPart): unknown {
    return "text" in part ? this.#files.text(part.file) : this.#files.get(part.file, part.at);
  }

  /** Whether the part is there, as declared or in a form that still names this package. */
  has(part: SetupPart): boolean {
    if ("entry" in part) return this.#indexOf(part) >= 0;
    return isEqual(this.current(part), contentOf(part)) || namesUs(this.current(part));
  }

  /** Returns what is ours afterwards. Throws if another program has the part's name. */
  putIn(part: SetupPart): SetupPart[] {
    if ("entry" in part) return this.#putEntry(part);
    const current = this.current(part);
    const isTaken = isObject(current) ? Object.keys(current).length > 0 : "text" in part && current !== "";
    if (isTaken && !namesUs(current) && !JSON.stringify(current).includes("ask-anywhere"))
      throw new Error("text" in part ? "it is another program's" : `another program has "${part.at.join(".")}"`);
    return this.#putContent(part, this.#known);
  }

  /** For a part that is no longer wanted as it is. A hook whose line has changed gets the new one in its place. */
  retire(part: SetupPart, wanted: SetupPart[]): void {
    const next = wanted.find((each) => isSamePlace(each, part));
    if (next && "entry" in part && isObject(part.entry)) {
      const index = this.#indexOf(part);
      if (this.#exchange(part, next, [...part.at, index], this.#listOf(part)[index])) {
        this.#known.push(next);
        return;
      }
    }
    this.#takeOut(part);
  }

  /** Changes only the texts that differ between the two parts, so the person's edits stay. False if that cannot do. */
  #exchange(earlier: SetupPart, part: SetupPart, at: JsonEdit["path"], current: unknown): boolean {
    const exchanges = exchangesFor(current, contentOf(earlier), contentOf(part));
    if (!exchanges) return false;
    const visit = (path: JsonEdit["path"], value: unknown): void => {
      if (exchanges.has(value)) this.#files.edit(part.file, { path, value: exchanges.get(value) });
      const children = Array.isArray(value) ? value.entries() : Object.entries(isObject(value) ? value : {});
      for (const [key, child] of children) visit([...path, key], child);
    };
    visit(at, current);
    this.changes.push({ sign: "+", part });
    return true;
  }

  #takeOut(part: SetupPart): void {
    if ("entry" in part) return void this.#takeEntry(part);
    const current = this.current(part);
    if (isEqual(current, contentOf(part)) || (isObject(current) && namesUs(current))) this.#set(part, "-");
    else if (current) this.kept.push(part);
  }

  #set(part: ValuePart | FilePart, sign: PartChange["sign"]): void {
    if ("text" in part) this.#files.setText(part.file, sign === "+" ? part.text : "", part.isProgram);
    else this.#files.edit(part.file, { path: part.at, value: sign === "+" ? part.value : undefined });
    // A file that is wholly ours goes with its text.
    if ("text" in part) this.#files.hold({ file: part.file });
    this.changes.push({ sign, part });
  }

  #putContent(part: ValuePart | FilePart, known: SetupPart[]): SetupPart[] {
    const [current, wanted] = [this.current(part), contentOf(part)];
    const ours = known.find((each) => isSamePlace(each, part));
    if ("value" in part && isObject(wanted) && isObject(current)) {
      const earlier = ours && "value" in ours ? fieldsOf(ours) : [];
      const fields = fieldsOf(part);
      for (const field of earlier) if (!fields.some((each) => isSamePlace(each, field))) this.#takeOut(field);
      const placed = fields.flatMap((field) => this.#putContent(field, [...earlier, ...known]));
      return ours ? [part] : placed;
    }
    if (isEqual(current, wanted)) return ours ? [part] : [];
    if (ours && "at" in part && this.#exchange(ours, part, part.at, current)) return [part];
    const isFree = current === undefined || current === "";
    if (!isFree && !(ours && (isEqual(current, contentOf(ours)) || isStale(current, wanted))))
      return ours ? [ours] : [];
    this.#set(part, "+");
    return [part];
  }

  #listOf(part: EntryPart): unknown[] {
    const list = this.current(part) ?? [];
    if (!Array.isArray(list)) throw new Error(`"${part.at.at(-1)}" must be a list`);
    return list;
  }

  /** The entry as declared, or else as the person has changed it. -1 if there is neither. */
  #indexOf(part: EntryPart): number {
    const list = this.#listOf(part);
    const exact = list.findIndex((item) => isEqual(item, part.entry));
    if (exact >= 0 || !namesUs(part.entry)) return exact;
    return list.findIndex(
      (item) => namesUs(item) && !this.#known.some((each) => isEqual(each, { ...part, entry: item })),
    );
  }

  #putEntry(part: EntryPart): SetupPart[] {
    const list = this.#listOf(part);
    const isKnown = this.#known.some((each) => isEqual(each, part));
    if (list.some((item) => isEqual(item, part.entry))) return isKnown ? [part] : [];
    const changed = isKnown ? list[this.#indexOf(part)] : undefined;
    if (changed !== undefined) {
      // Pi's own copy of this package need not be the one that runs, so a bare path must be the declared one.
      if (isObject(changed) && !isStale(changed, part.entry)) return [part];
      this.#takeEntry(part);
    }
    this.#files.edit(part.file, { path: [...part.at, -1], value: part.entry });
    this.changes.push({ sign: "+", part });
    return [part];
  }

  /** Where the person has put an item of their own beside ours, as a hook in our group, only ours goes. */
  #takeEntry(part: EntryPart): void {
    const index = this.#indexOf(part);
    if (index < 0) return;
    const item = this.#listOf(part)[index];
    const [inner] = Object.entries(isObject(item) ? item : {}).flatMap(([key, list]) => {
      const isShared =
        Array.isArray(list) && list.some(namesUs) && list.some((each) => isObject(each) && !namesUs(each));
      return isShared ? [[key, list.findIndex(namesUs)]] : [];
    });
    this.#files.edit(part.file, { path: [...part.at, index, ...(inner ?? [])], value: undefined });
    this.changes.push({ sign: "-", part });
  }
}

import { basename, dirname, join } from "node:path";
import { safeParse } from "valibot";
import { attempt } from "../core/attempt.ts";
import { isEqual, isObject, type JsonObject } from "../core/json.ts";
import { questionName } from "../core/labels.ts";
import { folded } from "../core/search.ts";
import { brief, errorText, plural } from "../core/text.ts";
import { type Mask, maskerFor, maskJson } from "../secrets/mask.ts";
import { pathsIn } from "../system/files.ts";
import { projectOf } from "../system/git.ts";
import { shortHash } from "../system/hash.ts";
import { forgottenLine, jsonField, lineOf, RECORD_FORMAT, type Recorded, RecordedSchema } from "./format.ts";
import { isWithin, type Stretch } from "./lineage.ts";
import { appendLine, blank, type FileLine, linesWith, overwrite, readBytes } from "./lines.ts";
import { searchText } from "./words.ts";

const FOLDER = "decisions";
const ENDING = ".jsonl";

export interface Found {
  /** Newest first. */
  decisions: Recorded[];
  /** A sentence for each file that was not read whole. */
  problems: string[];
}

function objectOf(text: string): JsonObject {
  const data: unknown = attempt(() => JSON.parse(text));
  return isObject(data) ? data : {};
}

function decisionOf(data: JsonObject): Recorded | undefined {
  const parsed = data.v === RECORD_FORMAT ? safeParse(RecordedSchema, data) : undefined;
  return parsed?.success ? parsed.output : undefined;
}

/** A pin rests while its branch is left, and holds again if the person returns there. */
export function holdsPin({ pinned, left }: Recorded): boolean {
  return pinned && !left;
}

export function newestFirst(decisions: Recorded[]): Recorded[] {
  return decisions.toReversed().sort((a, b) => (a.at === b.at ? 0 : a.at < b.at ? 1 : -1));
}

/** Of the lines with one id, the last that is whole counts. */
function decisionsIn(lines: FileLine[]): Recorded[] {
  const all = lines.flatMap(({ bytes }) => decisionOf(objectOf(bytes.toString())) ?? []);
  return newestFirst([...new Map(all.map((each) => [each.id, each])).values()]);
}

function masked(decision: Recorded, mask: Mask | undefined): Recorded {
  if (!mask) return decision;
  const { question, answer, remarks } = decision;
  const texts = maskJson({ question, answer, remarks }, mask);
  // The answer's name for the question may be cut inside a secret.
  return { ...decision, ...texts, answer: { ...texts.answer, question: questionName(texts) } };
}

/**
 * Secrets are masked on the way in, and again on the way out, since `scrub` follows only once a secret is sent. One
 * that is a plain word is masked only in what is decided on its day, or "postgres" would be lost to every project.
 * Methods throw if the file cannot be read or written, but for `search`.
 */
export class DecisionRecord {
  readonly path: string;
  /** Our folder in the agent directory. */
  readonly #data: string;
  readonly #read?: { bytes: Buffer; mask?: Mask };

  constructor(path: string, isReadOnce = false) {
    this.path = path;
    this.#data = dirname(dirname(path));
    if (isReadOnce) this.#read = { bytes: readBytes(path), mask: this.#mask() };
  }

  /** For several look-ups with one reading of the file and of the secrets. */
  asItIs(): Pick<DecisionRecord, "where" | "has" | "pinned" | "forgottenIds"> {
    return new DecisionRecord(this.path, true);
  }

  /** The decisions that have this value, newest first. Only their lines are parsed. */
  where(field: "id" | "key" | "session", value: string): Recorded[] {
    return this.#decisions(this.#lines(jsonField(field, value)));
  }

  /** Whether it has the decision with this very answer. A fork may have corrected it. */
  has(decision: Recorded): boolean {
    return this.#held(decision) !== undefined;
  }

  #held(decision: Recorded): Recorded | undefined {
    const given = masked(decision, this.#mask());
    const isHeld = ({ answer, at }: Recorded): boolean =>
      isEqual(answer, given.answer) || isEqual(answer, masked(given, maskerFor(this.#data, Date.parse(at))).answer);
    return this.where("id", decision.id).find(isHeld);
  }

  pinned(): Recorded[] {
    return this.#decisions(this.#lines(jsonField("pinned", 1))).filter(holdsPin);
  }

  forgottenIds(): Set<unknown> {
    return new Set(this.#lines(jsonField("forgotten", true)).map(({ bytes }) => objectOf(bytes.toString()).id));
  }

  /** The decisions that hold every word, whatever the case and the accents. */
  search(query = ""): Found {
    let lines: string[];
    try {
      lines = readBytes(this.path).toString().split("\n");
    } catch (error) {
      return { decisions: [], problems: [`${this.path} cannot be read: ${errorText(error)}.`] };
    }
    const words = folded(query).split(/\s+/).filter(Boolean);
    // Checking a line's shape costs the most, so that is done only where the line's own text may match.
    const plainWords = words.filter((word) => !/["\\]/.test(word));
    const holds = (text: string, all: string[]): boolean => all.every((word) => text.includes(word));
    const mask = this.#mask();
    const found = new Map<unknown, Recorded>();
    const damaged: number[] = [];
    let newer = 0;
    lines.forEach((line, index) => {
      if (line.trim() === "") return;
      const data = objectOf(line);
      const isPassed = data.v === RECORD_FORMAT && (data.forgotten || !holds(folded(line), plainWords));
      const stored = isPassed ? undefined : decisionOf(data);
      const decision = stored && masked(stored, mask);
      if (isPassed || decision) found.delete(data.id);
      else if (typeof data.v === "number" && data.v > RECORD_FORMAT) newer++;
      else damaged.push(index + 1);
      if (decision && (words.length === 0 || holds(folded(searchText(decision)), words)))
        found.set(data.id, { ...decision, pinned: holdsPin(decision) });
    });
    const causes = [
      damaged.length > 0 && `${plural(damaged.length, "damaged line")} (${brief(damaged.join(", "), 60)})`,
      newer > 0 && `${plural(newer, "line")} from a later version of pi-ask-anywhere`,
    ].filter(Boolean);
    const problems = causes.length > 0 ? [`Passed over ${causes.join(" and ")} in ${this.path}.`] : [];
    return { decisions: newestFirst([...found.values()]), problems };
  }

  /**
   * Records a decision in the place of any with its id, unless that was forgotten. The pin stays unless `pinned` is
   * given, and the time and the masks stay while the answer does.
   */
  put(given: Recorded, pinned?: boolean): void {
    const decision = masked(given, maskerFor(this.#data));
    const { question, answer } = this.#held(given) ?? decision;
    this.#replace({ ...decision, question, answer }, pinned);
  }

  #replace(given: Recorded, pinned?: boolean): void {
    const decision = masked(given, this.#mask());
    const name = jsonField("id", decision.id);
    const lines = this.#lines(name);
    if (lines.some(({ bytes }) => bytes.includes(jsonField("forgotten", true)))) return;
    const [old] = this.#decisions(lines);
    const at = old && isEqual(old.answer, decision.answer) ? old.at : decision.at;
    try {
      appendLine(this.path, lineOf({ ...decision, at, pinned: pinned ?? old?.pinned ?? false }));
    } catch (error) {
      // A full disk may have taken a part of the line.
      for (const torn of this.#lines(name).slice(lines.length)) blank(this.path, torn);
      throw error;
    }
    for (const line of lines) blank(this.path, line);
  }

  /** Marks what a session decided in its gaps as being on a branch that it has left. */
  leave({ session, gaps }: Stretch): void {
    const left = this.where("session", session).filter((each) => !each.left && isWithin(gaps, each.at));
    for (const each of left) this.#replace({ ...each, left: true });
  }

  /** Overwrites what has become a secret since it was recorded. A damaged line that holds one goes whole. */
  scrub(): void {
    const mask = this.#mask();
    if (!mask) return;
    for (const line of this.#lines('"')) {
      const text = line.bytes.toString();
      const data = objectOf(text);
      const stored = decisionOf(data);
      if (stored && !isEqual(masked(stored, mask), masked(stored, String)))
        for (const decision of this.where("id", stored.id)) this.#replace(decision);
      else if (!data.id && mask(text) !== text) blank(this.path, line);
    }
  }

  /** Takes out what turned out not to be decided. It may be recorded again. */
  remove(id: string): void {
    for (const line of this.#written(id)) blank(this.path, line);
  }

  /** Overwrites every version of the decision, also a damaged one. False if there is none. */
  forget(id: string): boolean {
    const lines = this.#written(id);
    for (const line of lines) blank(this.path, line, forgottenLine(id));
    return lines.length > 0;
  }

  /** False if there is no such decision. One that is pinned no longer counts as left. */
  pin(id: string, pinned: boolean): boolean {
    const [old] = pinned ? this.where("id", id) : [];
    if (old?.left) this.#replace({ ...old, left: undefined });
    const lines = this.#written(id).filter((line) => decisionsIn([line]).length > 0);
    const other = jsonField("pinned", Number(!pinned));
    for (const { start, bytes } of lines)
      if (bytes.includes(other))
        overwrite(this.path, start + bytes.indexOf(other), jsonField("pinned", Number(pinned)));
    return lines.length > 0;
  }

  /** For every secret that was ever given. */
  #mask(): Mask | undefined {
    return this.#read ? this.#read.mask : maskerFor(this.#data, 0, { sparesWords: true });
  }

  #decisions(lines: FileLine[]): Recorded[] {
    const mask = lines.length > 0 ? this.#mask() : undefined;
    return decisionsIn(lines).map((each) => masked(each, mask));
  }

  #written(id: string): FileLine[] {
    return this.#lines(jsonField("id", id)).filter(({ bytes }) => !bytes.includes(jsonField("forgotten", true)));
  }

  #lines(text: string): FileLine[] {
    return linesWith(this.#read?.bytes ?? readBytes(this.path), text);
  }
}

/** The record of the project that `cwd` is in. `data` is our folder in the agent directory. */
export function recordOf(data: string, cwd: string): DecisionRecord {
  const project = projectOf(cwd);
  const name = basename(project).replace(/\W+/g, "-").slice(0, 40);

  return new DecisionRecord(join(data, FOLDER, `${name}_${shortHash(project, 16)}${ENDING}`));
}

export function allRecords(data: string): DecisionRecord[] {
  return pathsIn(join(data, FOLDER), ENDING).map((path) => new DecisionRecord(path));
}

export function searchAll(records: DecisionRecord[], query: string): Found {
  const found = records.map((record) => record.search(query));
  return {
    decisions: newestFirst(found.flatMap(({ decisions }) => decisions.toReversed())),
    problems: found.flatMap(({ problems }) => problems),
  };
}

export const CHANGES = ["pin", "unpin", "forget"] as const;
export type DecisionChange = (typeof CHANGES)[number];

/** Changes the decision in whichever record has it. Throws, with a message for the person, if none does. */
export function changeDecision(records: DecisionRecord[], change: DecisionChange, id: string): void {
  const failures: string[] = [];
  const changed = records.filter((record) => {
    try {
      return change === "forget" ? record.forget(id) : record.pin(id, change === "pin");
    } catch (error) {
      failures.push(`${record.path} cannot be changed: ${errorText(error)}.`);
      return false;
    }
  });
  if (changed.length === 0)
    throw new Error(
      failures.join("\n") || `No decision has the id "${brief(id, 40)}". ask-anywhere decisions --all shows the ids.`,
    );
}

// What `setup command` adds: a script on the PATH that runs this package's command.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve, sep } from "node:path";
import { shellWord } from "../../../system/shell.ts";
import { type Declaration, launch } from "../../shared/setup.ts";

export const COMMAND = "ask-anywhere";
const MARK = `Written by ${COMMAND} setup`;
const IS_WINDOWS = process.platform === "win32";

/** The folders on the PATH, without those that npm adds for one run. */
function pathFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder)).filter((folder) => !folder.endsWith(join("node_modules", ".bin")));
}

/** The file that a shell would run by this name. */
export function findProgram(name: string): string | undefined {
  const names = IS_WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return pathFolders()
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find((path) => existsSync(path));
}

/** The first of the person's own folders that is on the PATH: the usual ones, and then Pi's. */
function chooseFolder(): string {
  const [usual, pi] = [join(homedir(), ".local", "bin"), findProgram("pi")];
  const folders = [usual, join(homedir(), "bin"), ...(pi?.startsWith(homedir() + sep) ? [dirname(pi)] : [])];
  return folders.find((folder) => pathFolders().includes(folder)) ?? usual;
}

/** Once an upgrade has removed that Node, the script takes the one on the PATH, so that `doctor` and `setup` still run. */
function script(node: string, bin: string): string {
  if (IS_WINDOWS) return `@rem ${MARK}\r\n@"${node}" "${bin}" %*\r\n`;
  return `#!/bin/sh
# ${MARK}
node=${shellWord(node)}
bin=${shellWord(bin)}
[ -x "$node" ] || node=node
[ -f "$bin" ] || { echo "${COMMAND}: $bin is gone. Run /ask-setup in Pi, or delete $0." >&2; exit 1; }
exec "$node" "$bin" "$@"
`;
}

export const setup: Declaration = () => {
  const file = findProgram(COMMAND) ?? join(chooseFolder(), IS_WINDOWS ? `${COMMAND}.cmd` : COMMAND);
  const folder = dirname(file);
  const cure = IS_WINDOWS ? "" : ` Put this in your shell's profile: export PATH="${folder}:$PATH"`;
  const notes = pathFolders().includes(folder) ? [] : [`${folder} is not on your PATH.${cure}`];
  // npm or the person has put it there.
  if (existsSync(file) && (lstatSync(file).isSymbolicLink() || !readFileSync(file, "utf8").includes(MARK)))
    return { parts: [], notes };
  const {
    command,
    args: [bin = ""],
  } = launch();
  return { parts: [{ file, text: script(command, bin), isProgram: true }], notes };
};

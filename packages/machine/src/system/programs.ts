import { delimiter, isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";

const INHERITED = ["USER", "LOGNAME", "LANG", "LC_ALL", "TZ"];

/** Those of the server's variables that have these names. */
export function inherited(names: readonly string[]): Record<string, string> {
  const entries = names.map((name) => [name, process.env[name]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The folders on the server's PATH, but for those that npm adds for its scripts. */
export function pathFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.filter((folder) => isAbsolute(folder) && !folder.includes("/node_modules/"));
}

/** What every command gets. No one is there to page through output, use an editor or type a password. */
export function cleanEnvironment(): Record<string, string> {
  return {
    LANG: "C.UTF-8",
    ...inherited(INHERITED),
    PATH: [...new Set([...pathFolders(), "/usr/bin", "/bin"])].join(delimiter),
    TERM: "dumb",
    NO_COLOR: "1",
    PAGER: "cat",
    EDITOR: "true",
    GIT_EDITOR: "true",
    GIT_TERMINAL_PROMPT: "0",
    PYTHONUNBUFFERED: "1",
  };
}

/**
 * The built file of a `<name>.program.ts`: code that runs in a thread or a process of its own. It is in
 * `dist`, also when Coppice itself runs from source.
 */
export function programPath(name: string, ending = "program.mjs"): string {
  const dist = import.meta.url.endsWith(".ts") ? "../../../../dist/" : "./";
  return fileURLToPath(new URL(`${dist}${name}.${ending}`, import.meta.url));
}

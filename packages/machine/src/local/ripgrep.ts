import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { RipgrepSearch, ServerFolder } from "../folder.ts";
import { relativePath } from "../system/paths.ts";

const TIME_LIMIT_SECONDS = 30;
const MOST_ERROR_CHARACTERS = 2000;

// Ignore files above the workspace must not apply: one in the home would hide every file of every managed workspace.
const WALK_FLAGS = [
  "--no-config",
  "--no-follow",
  "--hidden",
  "--null",
  "--path-separator=/",
  "--no-require-git",
  "--no-ignore-parent",
  "--no-ignore-global",
  "--no-ignore-dot",
  "--no-ignore-messages",
  "--no-messages",
];

let findRipgrep = async (): Promise<string> => (await import("@vscode/ripgrep")).rgPath;

/** For a machine that does not have Coppice's packages. */
export function useRipgrepAt(path: string | undefined): void {
  findRipgrep = async () =>
    path ?? Promise.reject(new Error("The machine has no ripgrep. Install `rg` there, or use bash."));
}

/** Searches `path`, which is relative to the folder. Gives notes on what it had to leave out. */
export async function ripgrep({ root, hidden }: ServerFolder, path: string, search: RipgrepSearch): Promise<string[]> {
  const { flags, separator, onRecord, signal } = search;
  const rgPath = await findRipgrep();
  const excluded = hidden.map((own) => `--glob=!/${escapeGlob(relativePath(root, own))}`);
  // Of two globs that match, the later wins, so the exclusions come after the caller's flags.
  const args = [...WALK_FLAGS, ...inheritedIgnoreFlags(root, path), ...flags, "--glob=!.git", ...excluded];
  const target = path === "." ? "./" : `./${path}`;

  signal.throwIfAborted();
  const child = spawn(rgPath, [...args, "--", target], {
    cwd: root,
    stdio: ["ignore", "pipe", "pipe"],
    signal,
    timeout: TIME_LIMIT_SECONDS * 1000,
  });
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-MOST_ERROR_CHARACTERS);
  });
  let rest = "";
  let hasEnough = false;
  child.stdout.setEncoding("latin1").on("data", (text: string) => {
    if (hasEnough) return;
    const records = text.split(separator);
    records[0] = rest + records[0];
    rest = records.pop() ?? "";
    hasEnough = !records.every(onRecord);
    if (hasEnough) child.kill();
  });
  const code = await new Promise<number | null>((resolve, reject) => child.on("close", resolve).on("error", reject));

  if (hasEnough) return [];
  if (code === null) return [`Stopped early, at the limit of ${TIME_LIMIT_SECONDS} seconds. Give a narrower path.`];
  if (code === 2 && complaint) throw new Error(complaint.replace(/^rg: |\n+Consider enabling.*/gs, "").trim());
  return code === 2 ? ["Some files or folders could not be read."] : [];
}

export function escapeGlob(path: string): string {
  // Braces keep white space that ripgrep would trim from the end of a glob.
  return path.replace(/[\\*?[\]{}!]/g, "\\$&").replace(/\s$/, "{$&}");
}

/** The ignore files from the root down to the path's parent, which `--no-ignore-parent` leaves out as well. */
function inheritedIgnoreFlags(root: string, path: string): string[] {
  const names = path === "." ? [] : path.split("/");
  return names
    .map((_, depth) => [root, ...names.slice(0, depth), ".gitignore"].join("/"))
    .filter((file) => existsSync(file))
    .map((file) => `--ignore-file=${file}`);
}

export async function ripgrepVersion(): Promise<string> {
  const rgPath = await findRipgrep();
  return execFileSync(rgPath, ["--version"], { encoding: "utf8" }).replace(/\n.*/s, "");
}

import { existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isWithin } from "../../../system/paths.ts";
import { inherited, pathFolders } from "../../../system/programs.ts";

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];

export interface Toolchains {
  /** To be shown read-only. */
  paths: string[];
  env: Record<string, string>;
}

/** Version managers whose shims need the manager's whole folder, and the variable that tells them where it is. */
const MANAGERS: Record<string, string | undefined> = {
  ".pyenv": "PYENV_ROOT",
  ".rbenv": "RBENV_ROOT",
  ".nodenv": "NODENV_ROOT",
  ".goenv": "GOENV_ROOT",
  ".asdf": "ASDF_DATA_DIR",
  ".volta": "VOLTA_HOME",
  mise: "MISE_DATA_DIR",
  ".linuxbrew": undefined,
};

/** What programs in a `bin` folder look for beside it. */
const INSTALLED_PARTS = "bin lib lib64 libexec include share pyvenv.cfg ssl conf release pkg/tool pkg/include".split(
  " ",
);
const GO_PARTS = ["src", "go.env", "VERSION"];

/** What must be shown for the programs in a folder to run. */
function needsOf(folder: string, home: string): Toolchains {
  const names = folder.split("/");
  const index = names.findIndex((name) => Object.hasOwn(MANAGERS, name));
  if (index >= 0) {
    const root = names.slice(0, index + 1).join("/");
    const variable = MANAGERS[basename(root)];
    return { paths: [root], env: variable ? { [variable]: root } : {} };
  }
  const prefix = dirname(folder);
  if (basename(prefix) === ".cargo") {
    const rustup = process.env.RUSTUP_HOME ?? join(home, ".rustup");
    return { paths: [folder, rustup], env: { RUSTUP_HOME: rustup } };
  }
  // Beside ~/bin and ~/.local/bin lie the user's own data.
  const isInstallation = basename(folder) === "bin" && basename(prefix) !== ".local" && !isWithin(prefix, home);
  const parts = [...INSTALLED_PARTS, ...(existsSync(join(prefix, "pkg/tool")) ? GO_PARTS : [])];
  return { paths: isInstallation ? parts.map((part) => join(prefix, part)) : [folder], env: {} };
}

/** Where the programs in a folder really are. Those of pipx, uv and a virtual environment are links. */
async function linkedPrograms(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const targetOf = async (name: string): Promise<string[]> => {
    const target = await realpath(join(folder, name));
    const stats = await stat(target);
    return stats.isFile() && stats.mode & 0o100 ? [target] : [];
  };
  const links = entries.filter((entry) => entry.isSymbolicLink());
  return (await Promise.all(links.map(({ name }) => targetOf(name).catch(() => [])))).flat();
}

function isOutsideSystem(path: string): boolean {
  return !SYSTEM_FOLDERS.some((folder) => isWithin(folder, path));
}

/** The user's own node, python and the like: what PATH leads to, and as little as possible of what lies around it. */
export async function findToolchains(): Promise<Toolchains> {
  const home = await realpath(homedir()).catch(homedir);
  const onPath = pathFolders().map((folder) => resolve(folder));
  const folders = onPath.filter(isOutsideSystem);
  const linked = await Promise.all([...folders, "/usr/local/bin"].map(linkedPrograms));
  const programs = linked.flat().filter(isOutsideSystem);
  const installations = programs.map(dirname).filter((folder) => basename(folder) === "bin");
  const needs = [...folders, ...installations].map((folder) => needsOf(folder, home));

  const wanted = new Set([...needs.flatMap(({ paths }) => paths), ...programs, process.execPath]);
  const paths: string[] = [];
  for (const path of [...wanted].filter(isOutsideSystem).sort()) {
    const real = await realpath(path).catch(() => undefined);
    if (real && !isWithin(real, home) && !paths.some((shown) => isWithin(shown, path))) paths.push(path);
  }
  return { paths, env: Object.assign(inherited(["JAVA_HOME", "GOROOT"]), ...needs.map(({ env }) => env)) };
}

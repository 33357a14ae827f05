import { existsSync } from "node:fs";
import { basename } from "node:path";

/** Only tools use these names. One such as `build` proves nothing: some projects keep source under it. */
const NAMES = new Set([
  "node_modules",
  "bower_components",
  ".pnpm-store",
  ".venv",
  "__pycache__",
  ".tox",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
  ".gradle",
  ".terraform",
  ".next",
  ".nuxt",
  ".turbo",
  ".angular",
  ".svelte-kit",
  ".parcel-cache",
  ".nox",
]);

/**
 * Whether a folder holds dependencies or a cache, which a tool can rebuild. Pass `names` to avoid reading the folder.
 */
export function isCacheFolder(path: string, names?: readonly string[]): boolean {
  const has = (name: string): boolean => names?.includes(name) ?? existsSync(`${path}/${name}`);
  const name = basename(path);
  if (NAMES.has(name) || has("CACHEDIR.TAG")) return true;
  // Cargo tags only a `target` that it made itself.
  return (/env/i.test(name) && has("pyvenv.cfg")) || (name === "target" && has(".rustc_info.json"));
}

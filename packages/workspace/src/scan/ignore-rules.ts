import ignore, { type Ignore } from "ignore";

/** Never anyone's own work. An ignore file can still bring one back, with `!node_modules/`. */
const DEPENDENCIES = [
  "node_modules/",
  "bower_components/",
  ".pnpm-store/",
  ".venv/",
  "venv/",
  "__pycache__/",
  ".tox/",
  ".mypy_cache/",
  ".pytest_cache/",
  ".ruff_cache/",
  ".gradle/",
  ".terraform/",
  ".next/",
  ".nuxt/",
  ".turbo/",
];

/** Some projects keep source under these names, so they count only where there is no ignore file to say. */
const BUILD_OUTPUT = ["dist/", "build/", "target/", "coverage/", ".cache/"];

/** A line of the `.gitignore` in `folder`, as it would be written at the root. */
function fromRoot(folder: string, line: string): string {
  if (!folder) return line;
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  const base = folder.replace(/[\\*?[\]]/g, "\\$&");
  return `${negation}/${base}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

/**
 * All the rules that hold in a folder. They are one list, since an inner file may bring back what an outer one ignores.
 * Keep the root's from one walk to the next: it remembers its answers, and the rules of the folders below.
 */
export class IgnoreRules {
  readonly #matcher: Ignore;
  readonly #inner = new Map<string, { text: string; rules: IgnoreRules }>();

  /** Without `patterns`, the rules of a folder that has no ignore file. */
  constructor(private readonly patterns?: string[]) {
    this.#matcher = ignore({ ignorecase: false, allowRelativePaths: true })
      .add(DEPENDENCIES)
      .add(patterns ?? BUILD_OUTPUT);
  }

  /** These rules, and after them those of the `.gitignore` in `folder` ("" for the root). */
  with(folder: string, text: string): IgnoreRules {
    const known = this.#inner.get(folder);
    if (known?.text === text) return known.rules;
    const lines = text.split(/\r?\n/).filter((line) => !/^(#|!?\/? *$)/.test(line));
    const rules = new IgnoreRules([...(this.patterns ?? []), ...lines.map((line) => fromRoot(folder, line))]);
    this.#inner.set(folder, { text, rules });
    return rules;
  }

  ignores(path: string, isFolder: boolean): boolean {
    return this.#matcher.ignores(isFolder ? `${path}/` : path);
  }
}

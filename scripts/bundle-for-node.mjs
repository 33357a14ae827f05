// Bundles the command, its programs and the library entries into dist/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { filesUnder, root } from "./ensure.mjs";

/** The server loads these at its start, where finding and reading their hundreds of files took half of the time. */
const BUNDLED = [
  // Only macOS loads these. The whole package would add 17 MB to every install.
  "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js",
  "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js",
  // It loads later, but declares Node 22, which its rules do not need. Installing it would warn users of Node 20.
  "@secretlint/secretlint-rule-preset-recommend",
  "commander",
  "compression",
  "cookie",
  "cors",
  "escape-string-regexp",
  "eventsource-parser",
  "express",
  "ignore",
  "lru-cache",
  "p-limit",
  "raw-body",
  "ws",
  "zod",
];
/** The checkpoints' program also runs on other machines, which have no packages. */
const IN_PROGRAMS = [...BUNDLED, "diff", "node-diff3"];
/** A chat platform's thread is no program, since one file would load every platform's SDK. */
const SPLIT_ENTRIES = { cli: "apps/cli/src/main.ts", "channel-thread": "apps/channels/src/thread.ts" };
/** The CommonJS packages among them ask for Node's own modules by `require`. */
const REQUIRE = `import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);`;
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** Express's own body parsers and their tables of encodings are never called, and were a quarter of all that a start parsed. */
const withoutBodyParsers = {
  name: "without-body-parsers",
  setup(build) {
    build.onResolve({ filter: /^(body-parser|iconv-lite)$/ }, ({ path, importer }) =>
      /node_modules\/(express|raw-body)\//.test(importer) ? { path, namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "module.exports = {};" }));
  },
};

const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

async function bundle(bundled, options) {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    outdir: "dist",
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    metafile: true,
    plugins: [withoutBodyParsers],
    external: Object.keys(manifestOf(".").dependencies).filter((name) => !bundled.includes(name)),
    ...options,
  });
  const ownFiles = Object.entries(metafile.inputs).filter(([path]) => !PACKAGE_FOLDER.test(path));
  const byMistake = ownFiles
    .flatMap(([, { imports }]) => imports)
    .find(({ path, original }) => PACKAGE_FOLDER.test(path) && !bundled.includes(original));
  if (byMistake) {
    console.error(
      `${byMistake.original} would be bundled. Add its package to "dependencies" in the root package.json.`,
    );
    process.exit(1);
  }
  return Object.keys(metafile.inputs);
}

function writeLicenses(inputs) {
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `## ${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8") : ""}`;
  });
  writeFileSync(join(root, "dist/licenses.md"), ["# Packages bundled into the command\n", ...sections].join("\n"));
}

export async function bundleForNode(libraryEntries) {
  const programs = filesUnder("packages").filter((file) => file.endsWith(".program.ts"));
  const preloads = filesUnder("packages").filter((file) => file.endsWith(".preload.ts"));
  // Less to parse at each start. Names stay, for stack traces.
  const small = {
    banner: { js: REQUIRE },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "none",
  };
  const inputs = await Promise.all([
    bundle(BUNDLED, { ...small, entryPoints: SPLIT_ENTRIES, splitting: true }),
    bundle(IN_PROGRAMS, { ...small, entryPoints: programs, entryNames: "[name]", outExtension: { ".js": ".mjs" } }),
    // Whichever Node a user's project runs on loads these.
    bundle(["ws"], {
      entryPoints: preloads,
      entryNames: "[name]",
      outExtension: { ".js": ".cjs" },
      format: "cjs",
      target: "node12",
    }),
    // A user's program shares its zod with these, so they bundle no package.
    bundle([], { entryPoints: libraryEntries, splitting: true, chunkNames: "library-[hash]" }),
  ]);
  writeLicenses(inputs.flat());
}

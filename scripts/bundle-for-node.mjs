// Bundles the command, its programs and the library entries into dist/, with the parts of each library that they use.
// Only what the root package.json lists stays outside.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "rolldown";
import { writeCodeCache } from "./code-cache.mjs";
import { filesUnder, root } from "./ensure.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

const INSTALLED = Object.keys(manifestOf(root).dependencies);
/** Users' programs share these with the library. The command has its own copy, which loads sooner. */
const SHARED = ["openai", "zod"];
/** Native parts that libraries use if they find them, and Coppice does not install. */
const OPTIONAL = ["bufferutil", "utf-8-validate", "zlib-sync", "pg-native"];

/** What a library imports and Coppice does without: by the library, the code that stands for each import. */
const LEFT_OUT = {
  // Express's own body parsers and their tables of encodings are never called.
  express: { "body-parser": "" },
  "raw-body": { "iconv-lite": "" },
  // It would run any graphile-worker.config.js in the current folder, which an agent may have written.
  "graphile-worker": { cosmiconfig: "exports.cosmiconfigSync = () => ({ search: () => null });" },
};

const leaveOut = {
  name: "leave-out",
  resolveId: {
    filter: {
      id: Object.values(LEFT_OUT)
        .flatMap(Object.keys)
        .map((name) => new RegExp(`^${name}$`)),
    },
    handler(name, importer) {
      const library = PACKAGE_FOLDER.exec(importer)?.[0].split("/").at(-1);
      return LEFT_OUT[library]?.[name] === undefined ? null : `\0left-out:${library}:${name}`;
    },
  },
  load: {
    filter: { id: /^\0left-out:/ },
    handler(id) {
      const [, library, name] = id.split(":");
      return `module.exports = exports; ${LEFT_OUT[library][name]}`;
    },
  },
};

/** Code from V8's cache cannot use `import()`, so the launcher passes it a function that does. */
const lendImport = {
  name: "lend-import",
  renderChunk: (code, { fileName }) => (fileName === "main.js" ? code.replace(/\bimport\(/g, "importModule(") : null),
};

/** Gives the files that went in. */
async function bundle({ input, output, isLibrary, target = "node20.19" }) {
  const external = [...INSTALLED.filter((name) => isLibrary || !SHARED.includes(name)), ...OPTIONAL];
  const result = await build({
    cwd: root,
    input,
    platform: "node",
    external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
    plugins: [leaveOut, lendImport],
    // Coppice's own modules have no side effects on load, so each is bundled only where it is used.
    treeshake: { moduleSideEffects: (id) => (PACKAGE_FOLDER.test(id) ? undefined : false) },
    transform: { target },
    experimental: { chunkOptimization: { mergeCommonChunks: true, avoidRedundantChunkLoads: false } },
    output: {
      dir: "dist",
      comments: false,
      // V8 keeps a source in memory, at two bytes a character if any one needs them.
      charset: "ascii",
      minify: "dce-only",
      ...output,
    },
  });
  return result.output.flatMap((chunk) => chunk.moduleIds ?? []);
}

function writeLicenses(inputs) {
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8"));
    return [`## ${name} ${version} (${license})\n`, ...texts].join("\n");
  });
  writeFileSync(join(root, "dist/licenses.md"), ["# Packages bundled into the command\n", ...sections].join("\n"));
}

export async function bundleForNode(libraryEntries) {
  const named = (ending) => filesUnder("packages").filter((file) => file.endsWith(ending));
  const modules = (prefix) => ({ entryFileNames: "[name].mjs", chunkFileNames: `${prefix}-[hash].mjs` });
  const bundles = [
    // The command is CommonJS, which starts sooner, and is all that Node 20 can run from a cache.
    { input: { cli: "apps/cli/src/launch.ts" }, output: { format: "cjs" } },
    {
      input: { main: "apps/cli/src/main.ts" },
      output: { format: "cjs", strict: true, codeSplitting: { groups: [{ name: "main", tags: ["$initial"] }] } },
    },
    { input: { "channel-thread": "apps/channels/src/thread.ts" }, output: modules("channel") },
    { input: libraryEntries, isLibrary: true, output: modules("library") },
    ...named(".program.ts").map((file) => ({
      input: file,
      // A machine's programs are sent to other machines and into sandboxes, each as one file.
      output: { ...modules(basename(file, ".program.ts")), codeSplitting: !file.startsWith("packages/machine/") },
    })),
    // Whichever Node a user's project runs on loads these.
    ...named(".preload.ts").map((file) => ({
      input: file,
      target: "node12",
      output: { format: "cjs", entryFileNames: "[name].cjs" },
    })),
  ];
  writeLicenses((await Promise.all(bundles.map(bundle))).flat());
  writeFileSync(join(root, "dist/package.json"), JSON.stringify({ type: "commonjs" }));
  chmodSync(join(root, "dist/cli.js"), 0o755);
  writeCodeCache();
}

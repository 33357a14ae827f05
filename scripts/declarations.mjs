// Writes the types of the library's entries into dist/types: only the files that they lead to, and with no checking.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import ts from "typescript";
import { root } from "./ensure.mjs";

const entries = process.argv.slice(2);
const { config } = ts.readConfigFile(join(root, "tsconfig.base.json"), ts.sys.readFile);
const program = ts.createProgram(
  entries.map((entry) => join(root, entry)),
  {
    ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
    // Files that are reached through node_modules get no declarations.
    paths: { "@coppice/*": [join(root, "packages/*/src/index.ts")] },
    types: [],
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    // Declarations that name a bundled package's types, which users do not have, are marked internal and left out.
    stripInternal: true,
  },
);

const OWN_IMPORT = /(?<=from "|import\(")(?:@coppice\/([^"]+)|\.[^"]+)(?=")/g;

// The set grows while it is walked.
const files = new Set(entries);
for (const file of files) {
  const folder = posix.dirname(file);
  // The workspace's packages are not published, so left as they are their types would silently be `any`.
  const relativeImport = (specifier, packageName) => {
    const target = packageName ? `packages/${packageName}/src/index.ts` : posix.join(folder, specifier);
    files.add(target);
    return `./${posix.relative(folder, target).replace(/\.ts$/, ".js")}`;
  };
  const output = join(root, "dist/types", file.replace(/\.ts$/, ".d.ts"));
  mkdirSync(dirname(output), { recursive: true });
  const source = program.getSourceFile(join(root, file));
  if (!source) throw new Error(`The library's types lead to ${file}, which is no source file.`);
  const { emitSkipped } = program.emit(source, (_, text) =>
    writeFileSync(output, text.replace(OWN_IMPORT, relativeImport)),
  );
  if (emitSkipped) throw new Error(`No declarations can be made of ${file}. Give its exports explicit types.`);
}
writeFileSync(join(root, "dist/types/package.json"), JSON.stringify({ type: "module" }));

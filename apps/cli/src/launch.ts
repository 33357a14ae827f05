#!/usr/bin/env node
// Runs the built command from V8's cache of its compiled code, which saves about a quarter of a start.
// From Node 22.8 on, `module.enableCompileCache` could do this.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const file = fileURLToPath(new URL("main.js", import.meta.url));

/** The build writes it. It is for one binary of Node, and any other compiles the source as usual. */
export const cacheFile = `${file}.${process.version}-${statSync(process.execPath).size}.cache`;

export const script = new Script(
  `(function (exports, require, __filename, __dirname, importModule) {${readFileSync(file, "latin1")}\n})`,
  {
    filename: file,
    cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
  },
);

const require = createRequire(file);
const main = { id: file, filename: file, loaded: true, exports: {} };
// Chunks that load later require this file, and must not run it a second time.
require.cache[file] = main as NodeJS.Module;
script.runInThisContext()(main.exports, require, file, dirname(file), (name: string) => import(name));

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { root } from "./ensure.mjs";

const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

rmSync(join(root, "dist"), { recursive: true, force: true });

const { metafile } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: { cli: "apps/cli/src/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  metafile: true,
});

const bundledByMistake = Object.keys(metafile.inputs).find((input) => input.includes("node_modules"));
if (bundledByMistake) {
  console.error(`${bundledByMistake} would be bundled. Add its package to "dependencies" in the root package.json.`);
  process.exit(1);
}

await vite.build({
  root: join(root, "apps/web"),
  logLevel: "warn",
  build: { outDir: join(root, "dist/web"), emptyOutDir: true },
});

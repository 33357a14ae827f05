import { execFile } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { filesUnder, root } from "./ensure.mjs";

const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

rmSync(join(root, "dist"), { recursive: true, force: true });

const library = { agent: "packages/library/src/agent.ts", client: "packages/library/src/client.ts" };
// In a process of its own, beside the rest of the build.
const declarations = promisify(execFile)(process.execPath, ["scripts/declarations.mjs", ...Object.values(library)], {
  cwd: root,
});

const forNode = {
  absWorkingDir: root,
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  metafile: true,
};
const programs = filesUnder("packages").filter((file) => file.endsWith(".program.ts"));
const builds = await Promise.all([
  esbuild.build({ ...forNode, entryPoints: { cli: "apps/cli/src/main.ts", ...library }, splitting: true }),
  esbuild.build({ ...forNode, entryPoints: programs, entryNames: "[name]", outExtension: { ".js": ".mjs" } }),
]);

const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const bundledByMistake = inputs.find((input) => input.includes("node_modules"));
if (bundledByMistake) {
  console.error(`${bundledByMistake} would be bundled. Add its package to "dependencies" in the root package.json.`);
  process.exit(1);
}

await vite.build({
  root: join(root, "apps/web"),
  logLevel: "warn",
  build: { outDir: join(root, "dist/web"), emptyOutDir: true },
});

const echarts = join(root, "apps/web/node_modules/echarts");
cpSync(join(echarts, "dist/echarts.min.js"), join(root, "dist/web/vendor/echarts.min.js"));
for (const name of ["LICENSE", "NOTICE"]) cpSync(join(echarts, name), join(root, `dist/web/vendor/echarts.${name}`));

await declarations;

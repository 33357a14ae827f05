import { execFile } from "node:child_process";
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vite from "vite";
import { bundleForNode } from "./bundle-for-node.mjs";
import { root } from "./ensure.mjs";

rmSync(join(root, "dist"), { recursive: true, force: true });

const library = { agent: "packages/library/src/agent.ts", client: "packages/library/src/client.ts" };
// In a process of its own, beside the rest of the build.
const declarations = promisify(execFile)(process.execPath, ["scripts/declarations.mjs", ...Object.values(library)], {
  cwd: root,
});

await bundleForNode(library);

await vite.build({
  root: join(root, "apps/web"),
  logLevel: "warn",
  build: { outDir: join(root, "dist/web"), emptyOutDir: true, license: { fileName: "licenses.md" } },
});

const echarts = join(root, "apps/web/node_modules/echarts");
cpSync(join(echarts, "dist/echarts.min.js"), join(root, "dist/web/vendor/echarts.min.js"));
// The pane that shows a report changes its width, and models seldom write a handler for that.
appendFileSync(
  join(root, "dist/web/vendor/echarts.min.js"),
  `\n/* Added by Coppice. */ addEventListener("resize", () => {
  for (const box of document.querySelectorAll("[_echarts_instance_]")) echarts.getInstanceByDom(box)?.resize();
});\n`,
);
for (const name of ["LICENSE", "NOTICE"]) cpSync(join(echarts, name), join(root, `dist/web/vendor/echarts.${name}`));

await declarations;

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { Product, requireSandbox, writeFiles } from "@coppice/testing";
import { expect, onTestFinished, test } from "vitest";
import { bash, fork, obey, startForks, use, write } from "./fork-support.ts";

const many = (count: number, pathOf: (index: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), ""]));

/** A project with a package as npm lays it out, one as pnpm does, and two links to a package of its own. */
async function project(files = {}, change: (product: Product) => void = () => {}) {
  const product = await Product.prepare({
    files: {
      "lib/index.js": "module.exports = 'old'",
      "node_modules/flat/index.js": "module.exports = 'flat'",
      "node_modules/.pnpm/deep@1/node_modules/deep/index.js": "module.exports = 'deep'",
      ...files,
    },
  });
  onTestFinished(() => product.dispose());
  const links = {
    deep: ".pnpm/deep@1/node_modules/deep",
    "@own/lib": "../../lib",
    linked: join(product.folder, "lib"),
  };
  for (const [name, target] of Object.entries(links)) {
    const path = join(product.folder, "node_modules", name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  }
  change(product);
  await product.serve();
  obey(product);
  return product;
}

const read = ({ folder }: Product, path: string) => readFileSync(join(folder, path), "utf8");
const git = ({ folder }: Product, ...args: string[]) => execFileSync("git", args, { cwd: folder, encoding: "utf8" });
const EDIT = write("lib/index.js", "module.exports = 'new'");
const CHECK = `mkdir -p node_modules/.cache && touch node_modules/.cache/made && node -p "['flat','deep','@own/lib','linked'].map(require).join()"`;
const LARGE = many(2100, (index) => `node_modules/.pnpm/big/${index}`);

test.for([
  ["small", {}],
  ["large", { ...LARGE, ...many(2100, (index) => `node_modules/.cache/${index}`) }],
  ["wide", { ...LARGE, ...many(420, (index) => `node_modules/package-${index}/index.js`) }],
] as const)("a %s node_modules works in each copy, and the original stays as it is", async ([, files], context) => {
  requireSandbox(context);
  const product = await project(files);
  const original = join(product.folder, "lib/index.js");
  const { runs } = await fork(product, {
    check: CHECK,
    variants: [
      EDIT,
      bash(`echo >> node_modules/flat/index.js; echo >> node_modules/deep/index.js; echo >> ${original}`),
    ],
  });
  expect(runs.map(({ check }) => check?.output.trim())).toEqual(["flat,deep,new,new", "flat,deep,old,old"]);
  expect(["lib", "node_modules/flat", "node_modules/deep"].map((path) => read(product, `${path}/index.js`))).toEqual(
    ["old", "flat", "deep"].map((name) => `module.exports = '${name}'`),
  );
  expect(existsSync(join(product.folder, "node_modules/.cache/made"))).toBe(false);
});

test("file tools read what is shared with the original, and are refused a change", async (context) => {
  requireSandbox(context);
  const product = await project(LARGE);
  const reading = (name: string) => use("read_file", { path: `node_modules/${name}/index.js` });
  const { runs } = await fork(product, {
    variants: [...["flat", "deep", "@own/lib"].map(reading), write("node_modules/flat/index.js", "changed")],
  });
  expect(runs.map(({ answer }) => answer)).toEqual(
    ["'flat'", "'deep'", "'old'", "may only read"].map((part) => expect.stringContaining(part)),
  );
});

test("a fork has the ignored and the huge files, reads .git, and takes none of them for its work", async (context) => {
  requireSandbox(context);
  const product = await project({ ".gitignore": "local.txt\n", "local.txt": "mine", "huge.bin": "" }, (it) => {
    git(it, "init", "-q");
    truncateSync(join(it.folder, "huge.bin"), 101 * 2 ** 20);
  });
  const { sessionId, runs } = await fork(product, {
    variants: [bash("cat local.txt; test -s huge.bin && git status -s lib; echo x > local.txt; git add lib"), EDIT],
  });
  expect(runs[0].answer).toContain("mine?? lib/");
  expect([read(product, "local.txt"), git(product, "ls-files")]).toEqual(["mine", ""]);
  const { files } = await product.client.call("diff", { id: sessionId, query: { to: runs[0].leafId } });
  expect(files).toEqual([]);
});

test("with no sandbox and the home in the folder, neither git nor a link leads back to the original", async () => {
  const product = await project({ ".gitignore": ".coppice\n" }, (it) => {
    git(it, "init", "-q");
    writeFiles(it.scratch, { "bin/bwrap": "" });
    it.env.PATH = `${join(it.scratch, "bin")}:${it.env.PATH}`;
    it.env.COPPICE_HOME = join(it.folder, ".coppice");
  });
  const { sessionId } = await product.client.call("createSession", { body: {} });
  const body = {
    sessionId,
    check: CHECK,
    variants: [EDIT, bash("git add -f lib; echo >> node_modules/linked/index.js")],
  };
  await expect(startForks(product, body)).rejects.toThrow(/no sandbox/);
  await product.client.call("changeSession", { id: sessionId, body: { permissions: "allow" } });
  const { runs } = await fork(product, body);
  expect(runs.map(({ check }) => check?.output.trim())).toEqual(["flat,deep,new,new", "flat,deep,old,old"]);
  expect([read(product, "lib/index.js"), git(product, "ls-files")]).toEqual(["module.exports = 'old'", ""]);
});

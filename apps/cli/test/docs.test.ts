import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY, writeFiles } from "@coppice/testing";
import { expect, test } from "vitest";
import { referencePages } from "../../../scripts/reference/pages.ts";
import { prepare } from "./support.ts";

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const PAGES = [
  ...["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "sessions/README.md"],
  ...readdirSync(join(REPOSITORY, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));
const proseOf = (path: string) => read(path).replace(/```.*?```/gs, "");
const wordsIn = (path: string) => read(path).match(/\S+/g)?.length ?? 0;
const generated = referencePages();

test("the generated pages are up to date; `npm run reference` makes them", () => {
  for (const [path, text] of generated) expect(read(path), path).toBe(text);
});

test("the hand-written manual stays short", () => {
  const written = PAGES.filter((page) => page.startsWith("docs/") && !generated.some(([path]) => path === page));
  expect(wordsIn("README.md")).toBeLessThanOrEqual(1049);
  expect(written.reduce((sum, page) => sum + wordsIn(page), wordsIn("README.md"))).toBeLessThanOrEqual(26_000);
});

function exists(target: string) {
  const [path = "", anchor] = target.split("#");
  if (!existsSync(join(REPOSITORY, path))) return false;
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  return (
    !anchor ||
    proseOf(path)
      .match(/^#+ .*/gm)
      ?.map(anchorOf)
      .includes(anchor)
  );
}

test("every link, anchor and path leads somewhere, and the README leads to every page", () => {
  const linksIn = (page: string) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link = ""]) =>
      link.startsWith("#") ? page + link : join(dirname(page), link),
    );
  const pathsIn = (page: string) =>
    proseOf(page).match(/(?<=(?<!Write )`)(apps|packages|scripts)\/[\w./-]+(?=`)/g) ?? [];
  const inDocs = PAGES.flatMap((page) => [...linksIn(page), ...pathsIn(page)].map((target) => `${page}:${target}`));
  const code = ["apps", "packages", "bench", "e2e", "scripts", "Dockerfile", "compose.yaml"];
  const search = [
    "-roE",
    "--exclude-dir=node_modules",
    "--exclude-dir=fixtures",
    "docs/[a-z/-]+\\.md(#[a-z-]+)?",
    ...code,
  ];
  const inCode = execFileSync("grep", search, { cwd: REPOSITORY, encoding: "utf8" }).trim().split("\n");
  expect([...inDocs, ...inCode].filter((found) => !exists(found.split(":")[1] ?? ""))).toEqual([]);
  const listed = linksIn("README.md");
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});

/** A server with no key, and a way to run a guide's next block of commands as a user of the checkout would. */
async function follow(guide: string) {
  const product = await prepare({ demo: true });
  for (const name of ["dist", "examples"]) symlinkSync(join(REPOSITORY, name), join(product.home, name));
  await product.serve();
  const blocksOf = (language: string) =>
    [...read(`docs/guides/${guide}.md`).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(
      ([, code = ""]) => code,
    );
  writeFiles(product.home, { "suite.yaml": blocksOf("yaml").join("") });
  const alias = read("README.md").match(/^alias coppice=.*/m)?.[0];
  const blocks = blocksOf("sh");
  async function next(variables = {}) {
    const block = blocks.shift() ?? "false";
    const env = { ...product.env, COPPICE_HOME: undefined, ...variables };
    const script = `exec < /dev/null\n${alias}\n${block}`;
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd: product.home, env });
    for (const printed of block.match(/(?<=^# ).*/gm) ?? []) expect(stdout).toContain(printed);
  }
  return { product, blocks, next };
}

test("the guide to debugging an agent records, reruns from an edit, and replays offline", async () => {
  const { product, blocks, next } = await follow("debug-your-agent");
  await next();
  const [{ id }] = (await product.client.call("listSessions", {})).sessions;
  const { entries } = await product.client.call("getSession", { id });
  const result = entries.find(({ message }) => message?.role === "toolResult");
  const text = result.message.content[0].text.replace("45", "12");
  const { leafId } = await product.client.call("editEntry", { id, entryId: result.id, body: { text } });
  await next({ ENTRY: leafId });
  await next({ SESSION: id });
  expect(blocks).toEqual([]);
}, 120_000);

test.for(["work-with-the-agent", "test-a-change"])(
  "the commands of the guide %s work",
  { timeout: 180_000 },
  async (guide) => {
    const { blocks, next } = await follow(guide);
    do await next();
    while (blocks.length);
  },
);
